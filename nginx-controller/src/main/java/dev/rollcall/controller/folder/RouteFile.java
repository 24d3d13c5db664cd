package dev.rollcall.controller.folder;

import dev.rollcall.controller.routes.RouteParser;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.input.Fields;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one YAML file declares.
 *
 * @param specs the valid routes, by name
 * @param problems what is wrong with the rest, each beginning with its line
 */
record RouteFile(Map<String, JsonNode> specs, List<String> problems) {
  private static final String API_VERSION = "rollcall.dev/v1alpha1";
  private static final int MAX_DEPTH = 12;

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
    } catch (YAMLException e) {
      return new RouteFile(Map.of(), List.of("line 1: " + e.getMessage()));
    }
    for (Node document : documents) {
      Map<String, Integer> lines = new HashMap<>();
      try {
        addRoute(specs, toJson(document, lines, 0));
      } catch (InvalidInputException e) {
        String key = e.field().substring(e.field().lastIndexOf('.') + 1);
        problems.add(
            "line "
                + lines.getOrDefault(key, document.getStartMark().getLine() + 1)
                + ": "
                + e.getMessage());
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

  /**
   * Keeps every scalar as typed, so that the version 1.10 is not 1.1, and notes each key's line.
   */
  private static JsonNode toJson(Node node, Map<String, Integer> lines, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidInputException("document", "is nested too deeply");
    }
    if (node instanceof MappingNode mapping) {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      for (NodeTuple entry : mapping.getValue()) {
        String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "?";
        lines.put(key, entry.getKeyNode().getStartMark().getLine() + 1);
        if (object.replace(key, toJson(entry.getValueNode(), lines, depth + 1)) != null) {
          throw new InvalidInputException(
              key, "is given twice; is a --- missing between two routes?");
        }
      }
      return object;
    }
    if (node instanceof SequenceNode sequence) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(
              sequence.getValue().stream().map(item -> toJson(item, lines, depth + 1)).toList());
    }
    return node instanceof ScalarNode scalar && !Tag.NULL.equals(node.getTag())
        ? JsonNodeFactory.instance.stringNode(scalar.getValue())
        : JsonNodeFactory.instance.nullNode();
  }
}
