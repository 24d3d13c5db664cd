package dev.rollcall.api.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A target for scripts/fuzz: a tokens file is read, or refused by a message that names it. */
public final class TokensFuzzer {

  private static Path file;

  private TokensFuzzer() {}

  public static void fuzzerInitialize() throws IOException {
    file = Files.createTempFile("tokens", null);
    file.toFile().deleteOnExit();
  }

  public static void fuzzerTestOneInput(byte[] content) throws IOException {
    Files.write(file, content);
    try {
      assertThat(Tokens.read(file).scopesByHash().values())
          .allSatisfy(scopes -> assertThat(scopes).isNotEmpty());
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal).hasMessageStartingWith(file + " line ");
    }
  }
}
