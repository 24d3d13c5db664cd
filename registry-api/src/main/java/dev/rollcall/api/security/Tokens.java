package dev.rollcall.api.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The valid tokens and their scopes. It holds only hashes, so that the time it takes to check a
 * token says nothing about the valid ones.
 */
record Tokens(Map<String, Set<String>> scopesByHash) {
  static final String ADMIN = "admin";
  static final String READ = "read";
  static final String WRITE = "write.";

  private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9._~-]{16,}");

  /** Reads a file of {@code SCOPE=TOKEN} lines, or a folder whose files are named by scope. */
  static Tokens read(Path source) throws IOException {
    Map<String, Set<String>> found = new HashMap<>();
    if (!Files.isDirectory(source)) {
      forEachLine(
          source,
          (where, line) -> {
            String[] parts = line.split("=", 2);
            add(found, where, parts.length == 2 ? parts[0] : "", parts[parts.length - 1]);
          });
      return new Tokens(found);
    }
    try (Stream<Path> files = Files.list(source)) {
      // A mounted Secret keeps its workings under names that begin with a dot.
      for (Path file :
          files.filter(each -> !each.getFileName().toString().startsWith(".")).toList()) {
        forEachLine(file, (where, line) -> add(found, where, file.getFileName().toString(), line));
      }
    }
    return new Tokens(found);
  }

  /** Empty if the token is not valid. */
  Set<String> scopes(String token) {
    return scopesByHash.getOrDefault(hash(token), Set.of());
  }

  private static void forEachLine(Path file, BiConsumer<String, String> action) throws IOException {
    List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index).replace("\uFEFF", "").strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        action.accept(file + " line " + (index + 1), line);
      }
    }
  }

  /** An error names the file and line but never quotes it, since the line may hold a token. */
  private static void add(
      Map<String, Set<String>> found, String where, String scope, String token) {
    List<String> scopes = parseScope(where, scope.strip().toLowerCase(Locale.ROOT));
    if (!TOKEN.matcher(token.strip()).matches()) {
      throw new IllegalArgumentException(
          where + ": a token is 16 or more letters, digits, '.', '_', '~' or '-'");
    }
    found.computeIfAbsent(hash(token.strip()), first -> new HashSet<>()).addAll(scopes);
  }

  private static List<String> parseScope(String where, String scope) {
    if (scope.equals(ADMIN) || scope.equals(READ)) {
      return List.of(scope);
    }
    if (!scope.startsWith(WRITE) || scope.equals(WRITE)) {
      throw new IllegalArgumentException(
          where + ": the scope must be admin, read or write.SERVICE, as in admin=TOKEN");
    }
    return Splitter.on(',')
        .trimResults()
        .splitToStream(scope.substring(WRITE.length()))
        .map(service -> WRITE + service)
        .toList();
  }

  private static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
