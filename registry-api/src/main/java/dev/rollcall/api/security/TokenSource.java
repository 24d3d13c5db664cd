package dev.rollcall.api.security;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the tokens again each second, so that they rotate without a restart. */
final class TokenSource {
  private static final Logger log = LoggerFactory.getLogger(TokenSource.class);

  private final Path source;

  private volatile Tokens tokens;
  private @Nullable String lastFailure;

  TokenSource(Path source) throws IOException {
    this.source = source;
    this.tokens = Tokens.read(source);
  }

  Tokens current() {
    return tokens;
  }

  Duration reread() {
    try {
      Tokens next = Tokens.read(source);
      if (!next.equals(tokens)) {
        log.info("The tokens changed; {} are valid", next.scopesByHash().size());
      }
      tokens = next;
      lastFailure = null;
    } catch (IOException | RuntimeException e) {
      if (!e.toString().equals(lastFailure)) {
        log.error(
            "Keeping the previous tokens, because the new ones cannot be read: {}", e.toString());
      }
      lastFailure = e.toString();
    }
    return ofSeconds(1);
  }
}
