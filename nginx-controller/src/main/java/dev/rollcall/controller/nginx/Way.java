package dev.rollcall.controller.nginx;

import dev.rollcall.core.routes.Route;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One path of a declared route.
 *
 * @param key its value of {@code $rollcall_way}
 */
record Way(String key, Route route, String path) {

  static Stream<Way> of(Route route) {
    return IntStream.range(0, route.paths().size())
        .mapToObj(index -> new Way(route.name() + ":" + index, route, route.paths().get(index)));
  }

  boolean strips() {
    return route.stripPrefix() && !path.isEmpty();
  }
}
