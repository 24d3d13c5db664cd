package dev.rollcall.controller.folder;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import dev.rollcall.controller.declared.InstanceSource;
import dev.rollcall.controller.platform.RouteSource;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.manifest.Guard;
import dev.rollcall.core.manifest.Kind;
import dev.rollcall.core.manifest.RouteFile;
import dev.rollcall.core.manifest.StaticService;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes and static instances from the YAML files in a folder. */
final class RouteFolder implements RouteSource, InstanceSource {
  private static final Logger log = LoggerFactory.getLogger(RouteFolder.class);
  private static final Duration POLL_INTERVAL = ofMillis(200);

  private final Path folder;
  private final SavedSpecs routes;
  private final SavedSpecs staticServices;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile List<String> problems = List.of();
  private @Nullable Map<String, ByteString> contents;
  private RouteTable table = RouteTable.EMPTY;
  private List<Declared> instances = List.of();

  RouteFolder(Path folder, Path upstreams, Clock clock) {
    this.folder = folder;
    this.routes = new SavedSpecs(Kind.ROUTE, upstreams.resolve(".routes.json"), clock);
    this.staticServices =
        new SavedSpecs(Kind.STATIC_SERVICE, upstreams.resolve(".static-services.json"), clock);
  }

  @Override
  public List<String> problems() {
    return problems;
  }

  @Override
  public synchronized RouteTable table() {
    return contents == null ? refresh() : table;
  }

  @Override
  public synchronized List<Declared> declared() {
    refresh();
    return instances;
  }

  @Override
  public synchronized RouteTable refresh() {
    try {
      // A folder that has vanished is being replaced, not emptied.
      Map<String, ByteString> found =
          contents == null || Files.isDirectory(folder) ? readFolder() : contents;
      if (!found.equals(contents) || !routes.isSaved()) {
        load(found);
        contents = found;
        listeners.forEach(Runnable::run);
      }
      return table;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the routes in " + folder + ": " + e, e);
    }
  }

  @Override
  public void onChange(Runnable listener) {
    listeners.add(listener);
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
            files.filter(each -> RouteFile.isRouteFile(each.getFileName().toString())).toList()) {
          found.put(file.getFileName().toString(), ByteString.copyFrom(readOrEmpty(file)));
        }
      }
    }
    return found;
  }

  /** An empty file counts as broken, so one that cannot be read affects only itself. */
  private static byte[] readOrEmpty(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      return new byte[0];
    }
  }

  private void load(Map<String, ByteString> found) throws IOException {
    Map<String, RouteFile> files =
        new TreeMap<>(Maps.transformValues(found, bytes -> RouteFile.parse(bytes.toByteArray())));
    List<String> faults = new ArrayList<>();
    files.forEach(
        (name, file) ->
            file.problems()
                .forEach(
                    problem -> faults.add(name + " " + problem + "; its last good version stays")));
    routes.update(files, faults);
    staticServices.update(files, faults);
    List<RouteTable.Declared> valid = routes.parse(RouteFolder::route, faults);
    table =
        RouteTable.of(valid)
            .closing(unguarded(files.values(), Lists.transform(valid, RouteTable.Declared::route)));
    table
        .closed()
        .forEach((service, route) -> faults.add(RouteTable.explainClosure(service, route)));
    table
        .conflicts()
        .forEach((name, why) -> faults.add("The route " + name + " is left out. " + why));
    instances =
        staticServices
            .parse((name, saved) -> StaticService.parse(name, saved.spec()), faults)
            .stream()
            .flatMap(each -> each.instances().stream())
            .toList();
    faults.stream()
        .filter(problem -> !problems.contains(problem))
        .forEach(problem -> log.warn("{}", problem.replaceAll("\\p{Cntrl}", " ")));
    problems = faults;
  }

  /** By service, a route that names auth and has no valid version that does. */
  private Map<String, String> unguarded(Collection<RouteFile> files, List<Route> valid) {
    Stream<Guard> readable =
        Stream.concat(
                files.stream().map(file -> file.specs().row(Kind.ROUTE)), Stream.of(routes.specs()))
            .flatMap(specs -> specs.entrySet().stream())
            .flatMap(
                each ->
                    RouteParser.guardedService(each.getValue())
                        .map(service -> new Guard(each.getKey(), service))
                        .stream());
    return Stream.concat(files.stream().flatMap(file -> file.guards().stream()), readable)
        .filter(guard -> !guard.isAmong(valid))
        .collect(
            toMap(
                Guard::service,
                guard -> guard.route().isEmpty() ? "with no name" : guard.route(),
                (first, other) -> first));
  }

  private static RouteTable.Declared route(String name, SavedSpecs.Saved saved) {
    return new RouteTable.Declared(
        RouteParser.parse(name, saved.spec()), Instant.ofEpochMilli(saved.createdMillis()));
  }
}
