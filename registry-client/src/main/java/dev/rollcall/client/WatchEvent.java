package dev.rollcall.client;

import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One event of the registry's watch.
 *
 * @param service empty unless the event lists instances
 */
record WatchEvent(String name, boolean stale, String service, List<Instance> instances) {

  private static final String INSTANCES = "instances";
  static final String SYNCED = "synced";

  /** Throws {@link RollcallException} if the data is not what a registry sends. */
  static WatchEvent parse(String name, String data) {
    try {
      JsonNode body = Transport.JSON.readTree(data);
      boolean stale = body.path("stale").asBoolean();
      return name.equals(INSTANCES)
          ? new WatchEvent(
              name,
              stale,
              body.path("service").asString(""),
              body.path("instances").valueStream().map(ListedInstance::from).toList())
          : new WatchEvent(name, stale, "", List.of());
    } catch (JacksonException | IllegalArgumentException e) {
      throw new RollcallException("The registry sent an event that cannot be read", e);
    }
  }
}
