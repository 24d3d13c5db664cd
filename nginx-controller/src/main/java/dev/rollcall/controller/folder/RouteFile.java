package dev.rollcall.controller.folder;

import dev.rollcall.controller.routes.RouteParser;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.input.Fields;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
 * @param specs the valid routes, by name
 * @param problems what is wrong with the rest, each beginning with its line
 */
record RouteFile(Map<String, JsonNode> specs, List<String> problems) {
  private static final String API_VERSION = "rollcall.dev/v1alpha1";

  static RouteFile parse(byte[] content) {
    Map<String, JsonNode> specs = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    List<Node> documents = new ArrayList<>();
    try {
      new Yaml(new LoaderOptions())
          .composeAll(new UnicodeReader(new ByteArrayInputStream(content)))
          .forEach(documents::add);
    } catch (MarkedYAMLException e) {
      return new RouteFile(
          Map.of(), List.of("line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem()));
    } catch (YAMLException | IllegalArgumentException e) {
      // SnakeYAML reports some faults in tags and escapes without a line, or as illegal arguments.

      return new RouteFile(Map.of(), List.of("line 1: " + e.getMessage()));
    }
    for (Node document : documents) {
      YamlDocument yaml = new YamlDocument(document);
      try {
        addRoute(specs, yaml.toJson());
      } catch (InvalidInputException e) {
        problems.add("line " + yaml.lineOf(e.field()) + ": " + e.getMessage());
      }
    }
    return new RouteFile(specs, problems);
  }

  private static void addRoute(Map<String, JsonNode> specs, JsonNode document) {
    if (document.isNull()) {
      return;
    }
    Fields fields =
        Fields.of("document", document)
            .allowOnly(List.of("apiVersion", "kind", "metadata", "spec"), List.of("status"));
    requireText(fields, "apiVersion", API_VERSION);
    requireText(fields, "kind", "ServiceRoute");
    String name =
        fields
            .object("metadata")
            .flatMap(metadata -> metadata.text("name"))
            .orElseThrow(() -> fields.missing("metadata.name"))
            .toLowerCase(Locale.ROOT);
    JsonNode spec = fields.node("spec").orElseThrow(() -> fields.missing("spec"));
    RouteParser.parse(name, spec);
    if (specs.putIfAbsent(name, spec) != null) {
      throw new InvalidInputException("metadata.name", name + " is used twice");
    }
  }

  private static void requireText(Fields fields, String name, String expected) {
    if (fields.text(name).filter(expected::equalsIgnoreCase).isEmpty()) {
      throw new InvalidInputException(name, "must be " + expected);
    }
  }
}
