package dev.rollcall.client;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** An instance as lookup lists it. */
record ListedInstance(
    String id,
    URI uri,
    String host,
    int weight,
    Optional<String> zone,
    Optional<String> version,
    Map<String, String> metadata)
    implements Instance {

  static Instance from(JsonNode json) {
    String address = json.path("address").asString();
    String authority =
        (address.contains(":") ? "[" + address + "]" : address) + ":" + json.path("port").asInt();
    Map<String, String> metadata = new HashMap<>();
    json.path("metadata").forEachEntry((key, value) -> metadata.put(key, value.asString()));
    return new ListedInstance(
        json.path("id").asString(),
        URI.create(json.path("scheme").asString() + "://" + authority),
        json.path("host").asString(),
        json.path("weight").asInt(),
        Optional.ofNullable(json.path("zone").stringValue(null)),
        Optional.ofNullable(json.path("version").stringValue(null)),
        Map.copyOf(metadata));
  }
}
