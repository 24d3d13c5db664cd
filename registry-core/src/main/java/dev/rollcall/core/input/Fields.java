package dev.rollcall.core.input;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.rollcall.core.catalog.InvalidInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.convert.DurationStyle;
import tools.jackson.databind.JsonNode;

/**
 * Reads a JSON object as people type it: names in any letter case or with underscores, numbers in
 * quotes, spaces around values, and null for "not given".
 */
public final class Fields {
  private record Field(String name, JsonNode value) {}

  private final String prefix;
  private final Map<String, Field> fields = new LinkedHashMap<>();

  private Fields(String name, String prefix, JsonNode object) {
    if (!object.isObject()) {
      throw new InvalidInputException(name, "must be an object of names and values");
    }
    this.prefix = prefix;
    for (var property : object.properties()) {
      Field other =
          fields.put(fold(property.getKey()), new Field(property.getKey(), property.getValue()));
      if (other != null) {
        throw invalid(property.getKey(), "is also given as " + other.name() + "; keep one");
      }
    }
  }

  /** Reads an object that messages call by the given name. */
  public static Fields of(String name, JsonNode object) {
    return new Fields(name, "", object);
  }

  /** Refuses other fields, since a misspelt one would silently do nothing. */
  public Fields allowOnly(List<String> known, List<String> ignored) {
    Set<String> allowed =
        Stream.concat(known.stream(), ignored.stream()).map(Fields::fold).collect(toSet());
    fields.forEach(
        (folded, field) -> {
          if (!allowed.contains(folded)) {
            throw invalid(
                field.name(), "is not a known field; these are: " + String.join(", ", known));
          }
        });
    return this;
  }

  /** True also if its value is null. */
  public boolean names(String name) {
    return fields.containsKey(fold(name));
  }

  public Optional<JsonNode> node(String name) {
    return Optional.ofNullable(fields.get(fold(name)))
        .map(Field::value)
        .filter(value -> !value.isNull());
  }

  public Optional<Fields> object(String name) {
    return node(name).map(value -> new Fields(prefix + name, prefix + name + ".", value));
  }

  /** Empty if the field is absent or blank. */
  public Optional<String> text(String name) {
    return node(name).map(value -> scalar(name, value).strip()).filter(text -> !text.isEmpty());
  }

  public Optional<Integer> integer(String name) {
    return text(name)
        .map(
            text -> {
              try {
                return new BigDecimal(text).intValueExact();
              } catch (NumberFormatException | ArithmeticException e) {
                throw invalid(name, "must be a whole number of ordinary size, not " + text);
              }
            });
  }

  public <E extends Enum<E>> Optional<E> choice(String name, List<E> choices) {
    return text(name).map(text -> choose(prefix + name, text, choices));
  }

  public Optional<Boolean> flag(String name) {
    return text(name)
        .map(
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "true", "yes", "on" -> true;
                  case "false", "no", "off" -> false;
                  default -> throw invalid(name, "must be true or false, not " + text);
                });
  }

  /** A list of texts; a single text counts as a list of one. */
  public List<String> textList(String name) {
    List<String> texts = items(name).map(item -> scalar(name, item).strip()).toList();
    if (texts.contains("")) {
      throw invalid(name, "has an empty entry");
    }
    return texts;
  }

  /** For texts that never hold a comma, so that one may also separate them. */
  public List<String> commaList(String name) {
    return textList(name).stream()
        .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
        .toList();
  }

  public List<Fields> objects(String name) {
    return items(name).map(item -> new Fields(prefix + name, prefix + name + ".", item)).toList();
  }

  /** An object of texts, whose keys and values are kept exactly. */
  public Map<String, String> texts(String name) {
    Map<String, String> texts = new HashMap<>();
    node(name)
        .ifPresent(
            object -> {
              if (!object.isObject()) {
                throw invalid(name, "must be an object of names and values");
              }
              object.forEachEntry(
                  (key, value) -> {
                    if (!value.isNull()) {
                      texts.put(key, scalar(name + "." + key, value));
                    }
                  });
            });
    return texts;
  }

  public InvalidInputException missing(String name) {
    return invalid(name, "is required");
  }

  public static <E extends Enum<E>> E choose(String field, String text, List<E> choices) {
    return choices.stream()
        .filter(choice -> fold(choice.name()).equals(fold(text)))
        .findFirst()
        .orElseThrow(
            () -> new InvalidInputException(field, "must be one of " + choices + ", not " + text));
  }

  /** Reads a duration such as 500ms or 2m. A bare number is seconds. */
  public static Duration duration(String field, String text, Duration min, Duration max) {
    try {
      Duration value = DurationStyle.detectAndParse(text.replace(" ", ""), ChronoUnit.SECONDS);
      if (value.compareTo(min) >= 0 && value.compareTo(max) <= 0) {
        return value;
      }
    } catch (IllegalArgumentException unreadable) {
      // The message below says what is expected.
    }
    throw new InvalidInputException(
        field,
        "must be a duration such as 10s or 500ms, from %dms to %ds, not %s"
            .formatted(min.toMillis(), max.toSeconds(), text));
  }

  /** The entries of a list; a single value counts as a list of one. */
  public Stream<JsonNode> items(String name) {
    return node(name).stream()
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value));
  }

  private String scalar(String name, JsonNode value) {
    if (value.isContainer()) {
      throw invalid(name, "must be a single value, not a list or an object");
    }
    return value.asString();
  }

  private InvalidInputException invalid(String name, String problem) {
    return new InvalidInputException(prefix + name, problem);
  }

  private static String fold(String name) {
    return name.strip().replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
  }
}
