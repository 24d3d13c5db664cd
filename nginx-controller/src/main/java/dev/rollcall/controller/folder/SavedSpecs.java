package dev.rollcall.controller.folder;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.manifest.Kind;
import dev.rollcall.core.manifest.RouteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The specs of one kind that are in force. While a file has a fault, what it declared keeps its
 * last good version, which is saved so that this also holds across a restart.
 */
final class SavedSpecs {
  private static final Logger log = LoggerFactory.getLogger(SavedSpecs.class);
  private static final JsonMapper JSON = new JsonMapper();

  /** One entry of the saved file. It is a storage format: see docs/storage.md. */
  record Saved(
      String file,
      long createdMillis,
      JsonNode spec,
      @JsonAnySetter @JsonAnyGetter Map<String, JsonNode> unknown) {}

  private final Kind kind;
  private final Path path;
  private final Clock clock;
  private Map<String, Saved> current = Map.of();

  SavedSpecs(Kind kind, Path path, Clock clock) {
    this.kind = kind;
    this.path = path;
    this.clock = clock;
  }

  boolean isSaved() {
    return Files.exists(path);
  }

  /** Takes every file, by its name. */
  void update(Map<String, RouteFile> files, List<String> problems) throws IOException {
    Map<String, Saved> before = read();
    Map<String, Saved> after = new TreeMap<>();
    files.forEach(
        (file, parsed) -> {
          parsed
              .specs()
              .row(kind)
              .forEach(
                  (name, spec) -> {
                    Saved old = before.get(name);
                    Saved rival = after.get(name);
                    if (rival != null) {
                      problems.add(
                          file + " and " + rival.file() + " both declare the " + kind + " " + name);
                    }
                    if (rival == null || (old != null && old.file().equals(file))) {
                      after.put(
                          name,
                          old == null
                              ? new Saved(file, clock.millis(), spec, Map.of())
                              : new Saved(file, old.createdMillis(), spec, old.unknown()));
                    }
                  });
          if (!parsed.problems().isEmpty()) {
            Maps.filterValues(before, old -> old.file().equals(file)).forEach(after::putIfAbsent);
          }
        });
    Path draft = Files.write(path.resolveSibling(".routes-draft"), JSON.writeValueAsBytes(after));
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    current = after;
  }

  /** By name, also those that this release cannot read. */
  Map<String, JsonNode> specs() {
    return Maps.transformValues(current, Saved::spec);
  }

  /** Reads each spec, the oldest first. */
  <T> List<T> parse(BiFunction<String, Saved, T> parser, List<String> problems) {
    List<T> parsed = new ArrayList<>();
    for (var entry :
        current.entrySet().stream()
            .sorted(comparing(each -> each.getValue().createdMillis()))
            .toList()) {
      try {
        parsed.add(parser.apply(entry.getKey(), entry.getValue()));
      } catch (InvalidInputException e) {
        // A later release saved it, with a field that this one does not know.
        problems.add(
            "The saved " + kind + " " + entry.getKey() + " is left out: " + e.getMessage());
      }
    }
    return parsed;
  }

  private Map<String, Saved> read() {
    try {
      return isSaved() ? JSON.readValue(path, new TypeReference<Map<String, Saved>>() {}) : current;
    } catch (JacksonException e) {
      log.warn("Starting {} anew, as it cannot be read: {}", path, e.getOriginalMessage());
      return Map.of();
    }
  }
}
