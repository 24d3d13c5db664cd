package dev.rollcall.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.input.Fields;
import java.util.stream.Stream;
import org.springframework.web.reactive.function.server.ServerRequest;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads a request's parameters as leniently as a body's fields. */
public final class Query {
  private Query() {}

  /** Refuses other parameters, since a misspelt one would silently do nothing. */
  public static Fields of(ServerRequest request, String... known) {
    ObjectNode values = JsonNodeFactory.instance.objectNode();
    request
        .queryParams()
        .forEach(
            (name, given) -> {
              if (Stream.of(known).noneMatch(name.strip()::equalsIgnoreCase)) {
                throw new InvalidInputException(
                    name, "is not a parameter here; these are: " + String.join(", ", known));
              }
              values.put(name, requireNonNullElse(given.get(0), ""));
            });
    return Fields.of("query", values);
  }
}
