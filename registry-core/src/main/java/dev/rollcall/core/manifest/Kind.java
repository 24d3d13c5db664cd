package dev.rollcall.core.manifest;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.routes.RouteParser;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a document in a route file can be. */
public enum Kind {
  ROUTE("ServiceRoute"),
  STATIC_SERVICE(StaticService.KIND);

  private final String typed;

  Kind(String typed) {
    this.typed = typed;
  }

  static Kind named(String text) {
    return Stream.of(values())
        .filter(kind -> kind.typed.equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () -> new InvalidInputException("kind", "must be ServiceRoute or StaticService"));
  }

  /** Throws {@link InvalidInputException} for a spec's first fault. */
  void check(String name, JsonNode spec) {
    switch (this) {
      case ROUTE -> RouteParser.parse(name, spec);
      case STATIC_SERVICE -> StaticService.parse(name, spec);
    }
  }

  @Override
  public String toString() {
    return typed;
  }
}
