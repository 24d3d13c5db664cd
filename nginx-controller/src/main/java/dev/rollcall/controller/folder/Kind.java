package dev.rollcall.controller.folder;

import dev.rollcall.controller.declared.StaticService;
import dev.rollcall.controller.routes.RouteParser;
import dev.rollcall.core.catalog.InvalidInputException;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a document in the routes folder can be. */
enum Kind {
  ROUTE("ServiceRoute", ".routes.json"),
  STATIC_SERVICE(StaticService.KIND, ".static-services.json");

  private final String typed;
  private final String savedFile;

  Kind(String typed, String savedFile) {
    this.typed = typed;
    this.savedFile = savedFile;
  }

  static Kind named(String text) {
    return Stream.of(values())
        .filter(kind -> kind.typed.equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () -> new InvalidInputException("kind", "must be ServiceRoute or StaticService"));
  }

  /** The file in the upstreams folder that holds the last valid specs. */
  String savedFile() {
    return savedFile;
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
