package dev.rollcall.controller.folder;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.rollcall.core.catalog.InvalidInputException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns one YAML document into JSON, and knows the line of each key for error messages. */
final class YamlDocument {

  private static final int MAX_DEPTH = 12;
  private static final int MAX_VALUES = 100_000;

  private final Node root;
  private final Map<String, Integer> lines = new HashMap<>();
  private int values;

  YamlDocument(Node root) {
    this.root = root;
  }

  /** The line of a field such as pins.version; if it is missing, that of what should hold it. */
  int lineOf(String field) {
    return Lists.reverse(Splitter.on('.').splitToList(field)).stream()
        .map(lines::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(root.getStartMark().getLine() + 1);
  }

  /** Every scalar stays the text that was typed, so that the version 1.10 does not become 1.1. */
  JsonNode toJson() {
    return toJson(root, 0);
  }

  private JsonNode toJson(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidInputException("document", "is nested too deeply");
    }
    // A few aliases of aliases can stand for more values than the heap holds.
    if (++values > MAX_VALUES) {
      throw new InvalidInputException(
          "document", "is too large: it has over " + MAX_VALUES + " values");
    }
    if (node instanceof MappingNode mapping) {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      for (NodeTuple entry : mapping.getValue()) {
        String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "?";
        lines.put(key, entry.getKeyNode().getStartMark().getLine() + 1);
        if (object.replace(key, toJson(entry.getValueNode(), depth + 1)) != null) {
          throw new InvalidInputException(
              key, "is given twice; is a --- missing between two routes?");
        }
      }
      return object;
    }
    if (node instanceof SequenceNode sequence) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(sequence.getValue().stream().map(item -> toJson(item, depth + 1)).toList());
    }
    return node instanceof ScalarNode scalar && !Tag.NULL.equals(node.getTag())
        ? JsonNodeFactory.instance.stringNode(scalar.getValue())
        : JsonNodeFactory.instance.nullNode();
  }
}
