package dev.rollcall.system.upgrade;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Compares two versions of a document made of JSON schemas, such as an OpenAPI document. The later
 * may add to the earlier and loosen it, and nothing else.
 */
final class Superset {

  private static final Set<String> PROSE = Set.of("description", "summary", "example", "info");
  private static final Set<String> UPPER_LIMITS = Set.of("maximum", "maxLength", "maxItems");
  private static final Set<String> LOWER_LIMITS = Set.of("minimum", "minLength", "minItems");
  private static final Set<String> OTHER_LIMITS =
      Set.of("required", "enum", "pattern", "additionalProperties");

  private Superset() {}

  /** The place of each thing that the later version lacks, or is stricter about. */
  static List<String> losses(JsonNode earlier, JsonNode later) {
    return compare("", earlier, later).toList();
  }

  private static Stream<String> compare(String path, JsonNode earlier, JsonNode later) {
    if (earlier.isObject() && later.isObject()) {
      return Stream.concat(earlier.propertyNames().stream(), later.propertyNames().stream())
          .distinct()
          .flatMap(name -> compareField(path, name, earlier.path(name), later.path(name)));
    }
    if (earlier.isArray() && later.isArray()) {
      return earlier.valueStream().flatMap(item -> compareWithClosest(path, item, later));
    }
    // A schema's type may be one name or a list of them.
    return later.isArray() && path.endsWith("/type")
        ? compareWithClosest(path, earlier, later)
        : lostUnless(earlier.equals(later), path);
  }

  private static Stream<String> compareField(
      String parent, String name, JsonNode earlier, JsonNode later) {
    String path = parent + "/" + name;
    // Below "properties", a name such as "description" is a field of the user's and no keyword.
    String keyword = parent.endsWith("/properties") ? "" : name;
    boolean isLimit =
        Stream.of(UPPER_LIMITS, LOWER_LIMITS, OTHER_LIMITS)
            .anyMatch(names -> names.contains(keyword));
    // A printer column's priority is 0 unless it is given.
    boolean wasDefault = keyword.equals("priority") && earlier.asInt(-1) == 0;
    if (PROSE.contains(keyword) || ((isLimit || wasDefault) && later.isMissingNode())) {
      return Stream.empty();
    }
    if (earlier.isMissingNode()) {
      return lostUnless(!isLimit, path);
    }
    if (UPPER_LIMITS.contains(keyword)) {
      return lostUnless(later.asDouble() >= earlier.asDouble(), path);
    }
    if (LOWER_LIMITS.contains(keyword)) {
      return lostUnless(later.asDouble() <= earlier.asDouble(), path);
    }
    return keyword.equals("required")
        ? compare(path, later, earlier)
        : compare(path, earlier, later);
  }

  private static Stream<String> compareWithClosest(
      String path, JsonNode item, JsonNode candidates) {
    String place =
        path + "/" + (item.isContainer() ? item.path("name").asString("*") : item.asString());
    return candidates
        .valueStream()
        .map(candidate -> compare(place, item, candidate).toList())
        .min(comparing(List::size))
        .orElse(List.of(place))
        .stream();
  }

  private static Stream<String> lostUnless(boolean kept, String path) {
    return kept ? Stream.empty() : Stream.of(path);
  }
}
