package dev.rollcall.client;

import com.grack.nanojson.JsonObject;
import java.util.List;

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
      JsonObject body = Transport.parse(data);
      boolean stale = body.getBoolean("stale");
      return name.equals(INSTANCES)
          ? new WatchEvent(
              name,
              stale,
              body.getString("service", ""),
              Transport.objects(body, "instances").map(ListedInstance::from).toList())
          : new WatchEvent(name, stale, "", List.of());
    } catch (IllegalArgumentException e) {
      throw new RollcallException("The registry sent an event that cannot be read", e);
    }
  }
}
