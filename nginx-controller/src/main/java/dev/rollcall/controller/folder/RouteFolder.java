package dev.rollcall.controller.folder;

import static java.time.Duration.ofMillis;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.google.protobuf.ByteString;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.controller.routes.RouteParser;
import dev.rollcall.controller.routes.RouteTable;
import dev.rollcall.core.catalog.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Routes from the YAML files in a folder. While a file has a fault, its routes keep their last good
 * versions, which are saved so that this also holds across a restart.
 */
final class RouteFolder implements RouteSource {
  private static final Logger log = LoggerFactory.getLogger(RouteFolder.class);
  private static final JsonMapper JSON = new JsonMapper();
  private static final Duration POLL_INTERVAL = ofMillis(200);

  /** One entry of the saved file. It is a storage format: see docs/storage.md. */
  private record Saved(
      String file,
      long createdMillis,
      JsonNode spec,
      @JsonAnySetter @JsonAnyGetter Map<String, JsonNode> unknown) {}

  private final Path folder;
  private final Path savedFile;

  private final Clock clock;

  private volatile Runnable listener = () -> {};
  private volatile List<String> problems = List.of();
  private @Nullable Map<String, ByteString> contents;
  private Map<String, Saved> lastSaved = Map.of();
  private RouteTable table = RouteTable.EMPTY;

  RouteFolder(Path folder, Path savedFile, Clock clock) {
    this.folder = folder;
    this.savedFile = savedFile;

    this.clock = clock;
  }

  int problemCount() {
    return problems.size();
  }

  @Override
  public synchronized RouteTable table() {
    return contents == null ? refresh() : table;
  }

  @Override
  public synchronized RouteTable refresh() {
    try {
      // A folder that has vanished is being replaced, not emptied.
      Map<String, ByteString> found =
          contents == null || Files.isDirectory(folder) ? readFolder() : contents;
      if (!found.equals(contents) || !Files.exists(savedFile)) {
        load(found);
        contents = found;
        listener.run();
      }
      return table;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the routes in " + folder + ": " + e, e);
    }
  }

  @Override
  public void onChange(Runnable next) {
    listener = next;
  }

  /** A loop calls this, so that an edit is published without waiting for another change. */
  Duration poll() {
    refresh();
    return POLL_INTERVAL;
  }

  private Map<String, ByteString> readFolder() throws IOException {
    Map<String, ByteString> found = new TreeMap<>();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file :
            files
                .filter(each -> each.getFileName().toString().matches("(?i)[^.].*\\.ya?ml"))
                .toList()) {
          found.put(file.getFileName().toString(), ByteString.copyFrom(readOrEmpty(file)));
        }
      }
    }
    return found;
  }

  /** An empty file counts as broken, so one that cannot be read affects only its own routes. */
  private static byte[] readOrEmpty(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      return new byte[0];
    }
  }

  private Map<String, Saved> readSaved() {
    try {
      return Files.exists(savedFile)
          ? JSON.readValue(savedFile, new TypeReference<Map<String, Saved>>() {})
          : lastSaved;
    } catch (JacksonException e) {
      log.warn("Starting {} anew, as it cannot be read: {}", savedFile, e.getOriginalMessage());
      return Map.of();
    }
  }

  private void load(Map<String, ByteString> files) throws IOException {
    Map<String, Saved> before = readSaved();
    Map<String, Saved> after = new TreeMap<>();
    List<String> found = new ArrayList<>();
    files.forEach(
        (file, bytes) -> {
          // Editors empty a file before they write it.
          RouteFile parsed =
              !bytes.isEmpty()
                  ? RouteFile.parse(bytes.toByteArray())
                  : new RouteFile(Map.of(), List.of("line 1: is empty or cannot be read"));
          parsed
              .problems()
              .forEach(problem -> found.add(file + " " + problem + "; its last good routes stay"));
          parsed
              .specs()
              .forEach(
                  (name, spec) -> {
                    Saved old = before.get(name);
                    Saved rival = after.get(name);
                    if (rival != null) {
                      found.add(file + " and " + rival.file() + " both declare the route " + name);
                    }
                    if (rival == null || (old != null && old.file().equals(file))) {
                      after.put(
                          name,
                          old == null
                              ? new Saved(file, clock.millis(), spec, Map.of())
                              : new Saved(file, old.createdMillis(), spec, old.unknown()));
                    }
                  });
          before.forEach(
              (name, old) -> {
                if (!parsed.problems().isEmpty() && old.file().equals(file)) {
                  after.putIfAbsent(name, old);
                }
              });
        });
    Path draft =
        Files.write(savedFile.resolveSibling(".routes-draft"), JSON.writeValueAsBytes(after));
    Files.move(draft, savedFile, StandardCopyOption.ATOMIC_MOVE);

    lastSaved = after;
    table = tableOf(after, found);
    table
        .conflicts()
        .forEach((name, why) -> found.add("The route " + name + " is left out. " + why));
    found.stream()
        .filter(problem -> !problems.contains(problem))
        .forEach(problem -> log.warn("{}", problem.replaceAll("\\p{Cntrl}", " ")));
    problems = found;
  }

  private static RouteTable tableOf(Map<String, Saved> saved, List<String> problems) {
    List<RouteTable.Declared> declared = new ArrayList<>();
    saved.forEach(
        (name, route) -> {
          try {
            declared.add(
                new RouteTable.Declared(
                    RouteParser.parse(name, route.spec()),
                    Instant.ofEpochMilli(route.createdMillis())));
          } catch (InvalidInputException e) {
            // A later release saved it, with a field that this one does not know.
            problems.add("The saved route " + name + " is left out: " + e.getMessage());
          }
        });
    return RouteTable.of(declared);
  }
}
