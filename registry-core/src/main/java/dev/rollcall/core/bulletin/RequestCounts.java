package dev.rollcall.core.bulletin;

import static java.time.Duration.ofMinutes;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The requests that gateways served in the minute before it was posted. */
public record RequestCounts(long postedMillis, List<Count> counts) {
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

  /** None is posted while there are no requests, so an old one means that there were none. */
  public boolean isRecent(Instant now) {
    return now.minus(WINDOW).toEpochMilli() < postedMillis;
  }
}
