package dev.rollcall.api.security;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/** Reads the tokens again each second, so that they rotate without a restart. */
final class TokenSource implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TokenSource.class);

  private final Path source;
  private final Disposable rereading;
  private volatile Tokens tokens;
  private @Nullable String lastFailure;

  TokenSource(Path source) throws IOException {
    this.source = source;
    this.tokens = Tokens.read(source);
    this.rereading =
        Schedulers.boundedElastic().schedulePeriodically(this::reread, 1, 1, TimeUnit.SECONDS);
  }

  Tokens current() {
    return tokens;
  }

  @Override
  public void close() {
    rereading.dispose();
  }

  private void reread() {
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
  }
}
