package dev.rollcall.client;

import com.grack.nanojson.JsonObject;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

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

  static Instance from(JsonObject json) {
    String address = json.getString("address", "");
    String authority =
        (address.contains(":") ? "[" + address + "]" : address) + ":" + json.getInt("port");
    Map<String, String> metadata = new HashMap<>();
    json.getObject("metadata", new JsonObject())
        .forEach((key, value) -> metadata.put(key, String.valueOf(value)));
    return new ListedInstance(
        json.getString("id", ""),
        URI.create(json.getString("scheme", "") + "://" + authority),
        json.getString("host", ""),
        json.getInt("weight"),
        Optional.ofNullable(json.getString("zone")),
        Optional.ofNullable(json.getString("version")),
        Map.copyOf(metadata));
  }
}
