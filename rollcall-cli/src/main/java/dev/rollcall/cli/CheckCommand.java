package dev.rollcall.cli;

import static java.util.Objects.requireNonNull;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.admission.FixedRules;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.manifest.Kind;
import dev.rollcall.core.manifest.RouteFile;
import dev.rollcall.core.manifest.StaticService;
import dev.rollcall.core.routes.RouteParser;
import dev.rollcall.core.routes.RouteTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Reads route files as the controller would. */
@Command(
    name = "check",
    description = {
      "Check route files, with no server.",
      "As the controller does, it reads no subfolders.",
      "Files that are given together must not claim the same name, or host and path."
    },
    footer = {
      "",
      "Examples:",
      "  rollcall check routes/",
      "  rollcall check pay.yaml shop.yaml",
      "",
      "Exit status: 0 if all are valid, otherwise 1."
    })
final class CheckCommand implements Callable<Integer> {
  private final Session session;
  private final List<String> problems = new ArrayList<>();
  private final Map<String, Path> declaredIn = new HashMap<>();
  private final List<RouteTable.Declared> routes = new ArrayList<>();

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A YAML file, or a folder of them.")
  List<Path> paths = new ArrayList<>();

  CheckCommand(Session session) {
    this.session = session;
  }

  @Override
  public Integer call() {
    List<Path> files =
        paths.stream().flatMap(this::expand).map(Path::normalize).distinct().toList();
    files.forEach(this::read);
    RouteTable table = RouteTable.of(routes);
    table
        .conflicts()
        .forEach(
            (name, why) ->
                problems.add(
                    declaredIn.get(Kind.ROUTE + " " + name)
                        + ": the route "
                        + name
                        + " would be left out. "
                        + why.replace("The older route", "The route")));
    List<String> warnings =
        table.routes().stream()
            .flatMap(
                route ->
                    table
                        .bypassOf(route, true)
                        .map(why -> "The route " + route.name() + ": " + why)
                        .stream())
            .toList();
    JsonObject result =
        JsonObject.builder()
            .value("valid", problems.isEmpty())
            .array("problems", problems)
            .array("warnings", warnings)
            .done();
    session.show(
        result,
        () -> {
          warnings.forEach(warning -> session.terminal().note("Warning: " + warning));
          problems.forEach(session.terminal()::line);
          if (problems.isEmpty()) {
            session
                .terminal()
                .line(
                    "Valid: "
                        + Answers.counted(declaredIn.size(), "object")
                        + " in "
                        + Answers.counted(files.size(), "file")
                        + ".");
          }
        });
    return problems.isEmpty() ? Exit.DONE : Exit.FAILED;
  }

  private Stream<Path> expand(Path path) {
    if (!Files.isDirectory(path)) {
      return Stream.of(path);
    }
    try (Stream<Path> all = Files.list(path)) {
      List<Path> entries = all.sorted().toList();
      entries.stream()
          .filter(each -> Files.isDirectory(each) && !each.getFileName().toString().startsWith("."))
          .forEach(
              each ->
                  session.terminal().note("Warning: the subfolder " + each + " is not checked."));
      List<Path> found =
          entries.stream()
              .filter(each -> RouteFile.isRouteFile(each.getFileName().toString()))
              .toList();
      if (found.isEmpty()) {
        problems.add(path + ": has no .yaml or .yml file");
      }
      return found.stream();
    } catch (IOException e) {
      problems.add(path + ": cannot be read: " + e);
      return Stream.empty();
    }
  }

  private void read(Path path) {
    RouteFile file;
    try {
      file = RouteFile.parse(Files.readAllBytes(path));
    } catch (IOException e) {
      problems.add(
          path + (Files.exists(path) ? ": cannot be read: " + e : ": there is no such file"));
      return;
    }
    file.problems().forEach(problem -> problems.add(path + " " + problem));
    for (var cell : file.specs().cellSet()) {
      String object = cell.getRowKey() + " " + cell.getColumnKey();
      Path rival = declaredIn.putIfAbsent(object, path);
      if (rival != null) {
        problems.add(path + " and " + rival + " both declare the " + object);
      } else if (cell.getRowKey() == Kind.ROUTE) {
        routes.add(
            new RouteTable.Declared(
                RouteParser.parse(
                    requireNonNull(cell.getColumnKey()), requireNonNull(cell.getValue())),
                Instant.ofEpochMilli(routes.size())));
      } else {
        StaticService.parse(requireNonNull(cell.getColumnKey()), requireNonNull(cell.getValue()))
            .instances()
            .forEach(instance -> admit(path, instance));
      }
    }
  }

  private void admit(Path path, Declared instance) {
    try {
      FixedRules.check(instance.key(), requireNonNull(instance.registration()).endpoint().host());
    } catch (InvalidInputException e) {
      problems.add(path + ": " + instance.explainRefusal(String.valueOf(e.getMessage())));
    }
  }
}
