package dev.rollcall.api.security;

import static java.time.Duration.ofMinutes;

import com.google.common.base.Ascii;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.server.ResponseStatusException;

/**
 * Logs refused requests by the scope that they needed and the cause, once a minute for each: a
 * service whose token has gone sends one with every heartbeat.
 */
final class RefusalLog {
  private static final Logger log = LoggerFactory.getLogger(RefusalLog.class);
  private static final Duration PERIOD = ofMinutes(1);

  /** Callers choose the service's name, so the lines in one period have a limit too. */
  private static final int MAX_LINES = 50;

  private final SteadyClock clock;
  private final Set<String> logged = new HashSet<>();
  private Instant periodEnd = Instant.MIN;

  RefusalLog(SteadyClock clock) {
    this.clock = clock;
  }

  void note(String scope, ResponseStatusException refusal) {
    String cause = String.valueOf(refusal.getReason());
    if (isNews(scope + " " + cause)) {
      log.warn(
          "Refusing requests that need the scope {}, and logging that once a minute: {}",
          quote(scope),
          quote(cause));
    }
  }

  private static String quote(String text) {
    return Bodies.JSON.writeValueAsString(Ascii.truncate(text, Limits.TEXT_LENGTH, "..."));
  }

  synchronized boolean isNews(String refusal) {
    Instant now = clock.instant();
    if (now.isAfter(periodEnd)) {
      logged.clear();
      periodEnd = now.plus(PERIOD);
    }
    return logged.size() < MAX_LINES && logged.add(refusal);
  }
}
