package dev.rollcall.controller.nginx;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Builds indented nginx configuration. Callers pass only text that is safe in it. */
final class ConfigText {
  private final List<List<String>> parts = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int depth;

  /** A pattern that matches exactly this text, and is safe between quotes whatever the text is. */
  static String literal(String text) {
    StringBuilder pattern = new StringBuilder();
    for (byte each : text.getBytes(UTF_8)) {
      boolean plain = each > 0 && (Character.isLetterOrDigit(each) || each == '/' || each == '-');
      pattern.append(plain ? Character.toString(each) : "\\x" + HexFormat.of().toHexDigits(each));
    }
    return pattern.toString();
  }

  /** A short name for any text. */
  static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 20);
  }

  ConfigText line(String line) {
    text.append("  ".repeat(depth)).append(line).append('\n');
    return this;
  }

  ConfigText lines(String lines) {
    lines.lines().forEach(this::line);
    return this;
  }

  /** Lines whose order may rotate. */
  void rotating(List<String> lines) {
    endPart();
    String indent = "  ".repeat(depth);
    parts.add(lines.stream().map(line -> indent + line + "\n").toList());
  }

  /** A map with one line for each entry. */
  void map(String subject, String variable, Map<String, String> entries) {
    block(
        "map " + subject + " " + variable,
        () -> entries.forEach((key, value) -> line(key + " " + value + ";")));
  }

  ConfigText block(String head, Runnable content) {
    if (depth == 0) {
      text.append('\n');
    }
    line(head + " {");
    depth++;
    content.run();
    depth--;
    return line("}");
  }

  Rendering finish() {
    endPart();
    return new Rendering(List.copyOf(parts));
  }

  private void endPart() {
    parts.add(List.of(text.toString()));
    text.setLength(0);
  }
}
