package dev.rollcall.core.catalog;

import java.util.Map;
import java.util.Optional;

/**
 * What declares an instance that does not register itself. It is kept among the registration's
 * extras, which every release carries along.
 *
 * @param object as users know it, such as "Pod team-a/web-1"
 * @param uid tells a pod from an earlier one of its name; empty for other objects
 * @param installation whose controller keeps the instance; several can share one etcd
 */
public record Owner(String object, String uid, String installation) {
  private static final String OBJECT = "owner.object";
  private static final String UID = "owner.uid";
  private static final String INSTALLATION = "owner.installation";

  static Optional<Owner> in(Map<String, String> extras) {
    return Optional.ofNullable(extras.get(OBJECT))
        .map(
            object ->
                new Owner(
                    object, extras.getOrDefault(UID, ""), extras.getOrDefault(INSTALLATION, "")));
  }

  public Map<String, String> toExtras() {
    return Map.of(OBJECT, object, UID, uid, INSTALLATION, installation);
  }

  @Override
  public String toString() {
    return object + " of the installation " + installation;
  }
}
