package dev.rollcall.cli;

import static java.util.stream.Collectors.joining;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Reads the parts of the registry's answers that several commands show. */
final class Answers {
  private Answers() {}

  static List<JsonObject> objects(JsonObject parent, String field) {
    return parent.getArray(field, new JsonArray()).stream().map(JsonObject.class::cast).toList();
  }

  static List<String> texts(JsonObject parent, String field) {
    return parent.getArray(field, new JsonArray()).stream().map(String::valueOf).toList();
  }

  /** A field as a table's cell. */
  static String cell(JsonObject parent, String field) {
    String text = Objects.toString(parent.get(field), "");
    return text.isEmpty() ? "-" : text;
  }

  static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static String words(String constant) {
    return constant.toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  static String address(JsonObject instance) {
    String host = instance.getString("address", instance.getString("host"));
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + instance.getInt("port");
  }

  /** Why an instance is or is not routable, in a few words. */
  static String state(JsonObject instance) {
    if (instance.getBoolean("routable")) {
      return "routable"
          + (instance.getBoolean("kept") ? " (kept)" : "")
          + (instance.has("canary")
              ? " (canary " + words(instance.getObject("canary").getString("state")) + ")"
              : "");
    }
    return objects(instance, "reasons").stream()
        .map(
            reason ->
                switch (reason.getString("code")) {
                  case "STATUS" -> "reports " + instance.getString("status");
                  case "OVERRIDE" -> "override " + instance.getString("override");
                  case "MAINTENANCE" ->
                      "maintenance " + String.join(", ", texts(instance, "maintenance"));
                  default -> words(reason.getString("code"));
                })
        .collect(joining("; ", "out: ", ""));
  }
}
