package dev.rollcall.controller.nginx;

/** Builds indented nginx configuration. Callers pass only text that is safe in it. */
final class ConfigText {
  private final StringBuilder text = new StringBuilder();
  private int depth;

  ConfigText line(String line) {
    text.append("  ".repeat(depth)).append(line).append('\n');
    return this;
  }

  ConfigText lines(String lines) {
    lines.lines().forEach(this::line);
    return this;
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

  @Override
  public String toString() {
    return text.toString();
  }
}
