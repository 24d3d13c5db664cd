package dev.rollcall.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What declares an instance that does not register itself.
 *
 * @param object as users know it, such as "Pod team-a/web-1"
 * @param uid tells a pod from an earlier one of its name; empty for other objects
 * @param installation whose controller keeps the instance; several can share one etcd
 * @param template the hash of a pod's template, if a workload made it
 */
public record Owner(String object, String uid, String installation, @Nullable String template) {
  public Owner(String object, String uid, String installation) {
    this(object, uid, installation, null);
  }

  @Override
  public String toString() {
    return object + " of the installation " + installation;
  }
}
