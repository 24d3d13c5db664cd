package dev.rollcall.controller.routes;

import java.util.List;

/**
 * A checked route. Its name, service, hosts and paths are safe in an nginx file.
 *
 * @param hosts empty for any host
 * @param paths prefixes with no slash at the end, so that the root is the empty text. With none,
 *     the route holds its service's defaults.
 */
public record Route(
    String name,
    String service,
    List<String> hosts,
    List<String> paths,
    boolean stripPrefix,
    Policy policy) {

  public boolean holdsDefaults() {
    return paths.isEmpty();
  }
}
