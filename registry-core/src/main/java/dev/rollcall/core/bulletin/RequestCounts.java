package dev.rollcall.core.bulletin;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The requests that gateways served in the minute before it was posted.
 *
 * @param tlsFailures nginx's reason for refusing a certificate, by the instance's address and port;
 *     null from release 0.2.0
 * @param failures the tries that failed, also those that another instance then answered
 */
public record RequestCounts(
    long postedMillis,
    List<Count> counts,
    @Nullable Map<String, String> tlsFailures,
    List<Failures> failures) {
  /** A bulletin of release 0.2.0 has no failures. */
  public RequestCounts {
    failures = requireNonNullElse(failures, List.of());
  }

  public static final Bulletins.Topic<RequestCounts> TOPIC =
      new Bulletins.Topic<>("requests", RequestCounts.class);
  public static final Duration WINDOW = ofMinutes(1);

  /**
   * One version's requests.
   *
   * @param version empty for instances with none, and for requests that reached no instance
   * @param errors those with a status of 500 or more
   */
  public record Count(String service, String version, long requests, long errors) {}

  /** One instance's tries that failed for one cause. */
  public record Failures(String service, String id, String cause, long count) {}

  public Optional<String> tlsFailureAt(String authority) {
    return Optional.ofNullable(tlsFailures).map(failures -> failures.get(authority));
  }

  /** None is posted while there are no requests, so an old one means that there were none. */
  public boolean isRecent(Instant now) {
    return now.minus(WINDOW).toEpochMilli() < postedMillis;
  }
}
