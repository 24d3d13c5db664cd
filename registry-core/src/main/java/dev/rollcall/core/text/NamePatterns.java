package dev.rollcall.core.text;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Names, and prefixes such as {@code web-*}. */
public record NamePatterns(List<String> patterns) {

  public static final NamePatterns NONE = new NamePatterns(List.of());
  public static final NamePatterns ALL = new NamePatterns(List.of("*"));

  public NamePatterns {
    patterns =
        patterns.contains("*") ? List.of("*") : patterns.stream().distinct().sorted().toList();
  }

  public boolean matches(String name) {
    return patterns.stream()
        .anyMatch(
            each ->
                each.endsWith("*")
                    ? name.regionMatches(0, each, 0, each.length() - 1)
                    : name.equals(each));
  }

  /** The patterns that are whole names. */
  public List<String> names() {
    return patterns.stream().filter(each -> !each.endsWith("*")).toList();
  }

  /** The patterns that match none of some names. */
  public List<String> unmatchedAmong(Collection<String> names) {
    return patterns.stream()
        .filter(each -> names.stream().noneMatch(new NamePatterns(List.of(each))::matches))
        .toList();
  }

  public NamePatterns plus(NamePatterns other) {
    return new NamePatterns(Stream.concat(patterns.stream(), other.patterns.stream()).toList());
  }

  /** Whether adding the other's patterns would change nothing. */
  public boolean includes(NamePatterns other) {
    return plus(other).equals(this);
  }
}
