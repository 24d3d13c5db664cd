package dev.rollcall.api.prometheus;

import static java.util.Objects.requireNonNullElse;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Traits;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One instance, as Prometheus's HTTP discovery takes it. */
record TargetGroup(List<String> targets, Map<String, String> labels) {
  private static final String PREFIX = "__meta_rollcall_";

  static TargetGroup of(Instance instance, boolean routable) {
    Endpoint endpoint = instance.endpoint();
    Traits traits = instance.traits();
    Map<String, String> labels = new TreeMap<>();
    labels.put(PREFIX + "service", instance.key().service());
    labels.put(PREFIX + "id", instance.key().id());
    labels.put(PREFIX + "host", endpoint.host());
    labels.put(PREFIX + "port", String.valueOf(endpoint.port()));
    labels.put(PREFIX + "protocol", endpoint.protocol().lowerCase());
    labels.put(PREFIX + "scheme", endpoint.scheme().lowerCase());
    labels.put(PREFIX + "status", instance.effectiveStatus().name());
    labels.put(PREFIX + "routable", String.valueOf(routable));
    labels.put(PREFIX + "zone", requireNonNullElse(traits.zone(), ""));
    labels.put(PREFIX + "version", requireNonNullElse(traits.version(), ""));
    // Prometheus refuses the whole list for one label name with another character.
    traits
        .metadata()
        .forEach(
            (key, value) ->
                labels.putIfAbsent(PREFIX + "metadata_" + key.replaceAll("\\W", "_"), value));
    return new TargetGroup(List.of(endpoint.authority()), labels);
  }
}
