package dev.rollcall.core.catalog;

import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * How long a registration lasts.
 *
 * @param ttlSeconds how long it outlives its last heartbeat
 * @param resumeSeconds how long its owner may take to send a heartbeat after a registry outage
 */
public record Lifetime(int ttlSeconds, int resumeSeconds) {
  public static final int DEFAULT_TTL_SECONDS = 10;

  public Lifetime {
    Limits.requireBetween("ttlSeconds", ttlSeconds, Limits.MIN_TTL_SECONDS, Limits.MAX_TTL_SECONDS);
  }

  public static Lifetime ofTtl(int seconds) {
    return new Lifetime(seconds, seconds);
  }

  public Duration ttl() {
    return ofSeconds(ttlSeconds);
  }

  public Duration timeToResume() {
    return ofSeconds(resumeSeconds);
  }
}
