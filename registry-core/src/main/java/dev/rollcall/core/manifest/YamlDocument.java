package dev.rollcall.core.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.rollcall.core.catalog.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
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

  /**
   * The line of a field such as instances[1].port; if it is missing, that of what should hold it.
   */
  int lineOf(String field) {
    for (String path = field; !path.isEmpty(); path = path.replaceFirst("[.]?[^.]*$", "")) {
      Integer line = lines.getOrDefault("spec." + path, lines.get(path));
      if (line != null) {
        return line;
      }
    }
    return lineOf(root);
  }

  /** How many {@link #toJson} has visited. */
  int values() {
    return values;
  }

  /** Every scalar stays the text that was typed, so that the version 1.10 does not become 1.1. */
  JsonNode toJson() {
    return toJson(root, "", 0);
  }

  private JsonNode toJson(Node node, String path, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidInputException("document", "is nested too deeply");
    }
    // A few aliases of aliases can stand for more values than the heap holds.
    if (++values > MAX_VALUES) {
      throw new InvalidInputException(
          "document", "is too large: it has over " + MAX_VALUES + " values");
    }
    if (node instanceof MappingNode mapping) {
      return toObject(mapping, path, depth);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode();
      for (Node item : sequence.getValue()) {
        String field = path + "[" + list.size() + "]";
        lines.put(field, lineOf(item));
        list.add(toJson(item, field, depth + 1));
      }
      return list;
    }
    return node instanceof ScalarNode scalar && !Tag.NULL.equals(node.getTag())
        ? JsonNodeFactory.instance.stringNode(scalar.getValue())
        : JsonNodeFactory.instance.nullNode();
  }

  private ObjectNode toObject(MappingNode mapping, String path, int depth) {
    Map<Boolean, List<NodeTuple>> isMerge =
        mapping.getValue().stream()
            .collect(partitioningBy(entry -> Tag.MERGE.equals(entry.getKeyNode().getTag())));
    ObjectNode merged = JsonNodeFactory.instance.objectNode();
    for (NodeTuple merge : requireNonNull(isMerge.get(true))) {
      // Of the objects that a merge key (<<) names, the first wins, and a key beside it wins over
      // all.
      Node value = merge.getValueNode();
      for (Node source : value instanceof SequenceNode list ? list.getValue() : List.of(value)) {
        if (!(toJson(source, path, depth + 1) instanceof ObjectNode fields)) {
          throw new InvalidInputException(
              path.isEmpty() ? "document" : path, "has a << that names no object");
        }
        fields.forEachEntry(merged::putIfAbsent);
      }
    }
    ObjectNode own = JsonNodeFactory.instance.objectNode();
    for (NodeTuple entry : requireNonNull(isMerge.get(false))) {
      String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "?";
      String field = path.isEmpty() ? key : path + "." + key;
      // A message can name a field by its key alone, or with no index.
      for (String name : List.of(key, field, field.replaceAll("\\[\\d+]", ""))) {
        lines.put(name, lineOf(entry.getKeyNode()));
      }
      if (own.replace(key, toJson(entry.getValueNode(), field, depth + 1)) != null) {
        throw new InvalidInputException(
            key, "is given twice; is a --- missing between two documents?");
      }
    }
    return merged.setAll(own);
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
