package dev.rollcall.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Table;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.input.Fields;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;

/**
 * What one YAML file declares.
 *
 * @param specs the valid ones, by kind and name
 * @param problems what is wrong with the rest, each beginning with its line
 * @param guards if there is a problem, its routes that name auth
 */
public record RouteFile(
    Table<Kind, String, JsonNode> specs, List<String> problems, List<Guard> guards) {
  private static final String API_VERSION = "rollcall.dev/v1alpha1";
  private static final int MAX_ALIASED_VALUES = 500_000;

  /** Whether the routes folder reads a file of this name. */
  public static boolean isRouteFile(String fileName) {
    return fileName.matches("(?i)[^.].*\\.ya?ml");
  }

  public static RouteFile parse(byte[] content) {
    // Editors empty a file before they write it.
    if (content.length == 0) {
      return broken(content, "line 1: is empty or cannot be read");
    }
    Table<Kind, String, JsonNode> specs = HashBasedTable.create();
    List<String> problems = new ArrayList<>();
    List<Node> documents = new ArrayList<>();
    try {
      LoaderOptions options = new LoaderOptions();
      // Each instance of a long list can merge the first. YamlDocument bounds what aliases add up
      // to.
      options.setMaxAliasesForCollections(Integer.MAX_VALUE);
      new Yaml(options)
          .composeAll(new UnicodeReader(new ByteArrayInputStream(content)))
          .forEach(documents::add);
    } catch (MarkedYAMLException e) {
      return broken(content, "line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem());
    } catch (YAMLException | IllegalArgumentException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        String text = new String(content, UTF_8);
        int line = 1 + CharMatcher.is('\n').countIn(text.split("\uFFFD", 2)[0]);
        return broken(content, "line " + line + ": is in another encoding; save the file as UTF-8");
      }
      // SnakeYAML reports some faults in tags and escapes without a line, or as illegal arguments.
      return broken(content, "line 1: " + e.getMessage());
    }
    int values = 0;
    for (Node document : documents) {
      if (values > MAX_ALIASED_VALUES + content.length) {
        return broken(content, "line 1: is too large, with all that its aliases stand for");
      }
      YamlDocument yaml = new YamlDocument(document);
      try {
        add(specs, yaml.toJson());
      } catch (InvalidInputException e) {
        problems.add("line " + yaml.lineOf(e.field()) + ": " + e.getMessage());
      }
      values += yaml.values();
    }
    return new RouteFile(specs, problems, problems.isEmpty() ? List.of() : guardsIn(content));
  }

  private static RouteFile broken(byte[] content, String problem) {
    return new RouteFile(ImmutableTable.of(), List.of(problem), guardsIn(content));
  }

  private static List<Guard> guardsIn(byte[] content) {
    return Guard.in(new String(content, UTF_8));
  }

  private static void add(Table<Kind, String, JsonNode> specs, JsonNode document) {
    if (document.isNull()) {
      return;
    }
    Fields fields =
        Fields.of("document", document)
            .allowOnly(List.of("apiVersion", "kind", "metadata", "spec"), List.of("status"));
    if (fields.text("apiVersion").filter(API_VERSION::equalsIgnoreCase).isEmpty()) {
      throw new InvalidInputException("apiVersion", "must be " + API_VERSION);
    }
    Kind kind = Kind.named(fields.text("kind").orElse(""));
    String name =
        fields
            .object("metadata")
            .flatMap(metadata -> metadata.text("name"))
            .orElseThrow(() -> fields.missing("metadata.name"))
            .toLowerCase(Locale.ROOT);
    JsonNode spec = fields.node("spec").orElseThrow(() -> fields.missing("spec"));
    kind.check(name, spec);
    if (specs.row(kind).putIfAbsent(name, spec) != null) {
      throw new InvalidInputException("metadata.name", name + " is used twice");
    }
  }
}
