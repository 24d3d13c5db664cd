package dev.rollcall.controller.traffic;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Posts the last minute's request counts as a bulletin, for those who have no Prometheus at hand.
 */
@Component
final class RequestPoster implements Looping {
  private final RecentRequests recent = new RecentRequests();
  private final Cache<String, String> tlsFailures =
      CacheBuilder.newBuilder().expireAfterWrite(RequestCounts.WINDOW).maximumSize(1000).build();
  private final Bulletins bulletins;
  private final Installation installation;
  private final Leadership leadership;
  private final Clock clock;

  RequestPoster(
      Bulletins bulletins, Installation installation, Leadership leadership, Clock clock) {
    this.bulletins = bulletins;
    this.installation = installation;
    this.leadership = leadership;
    this.clock = clock;
  }

  @Override
  public List<Loop> loops() {
    return List.of(new Loop("Posting request counts", this::round));
  }

  void count(Labeller.Labels labels, Line line) {
    recent.count(labels, line);
  }

  void count(Instance instance, Line.Try tried, int weight) {
    tried
        .failure()
        .ifPresentOrElse(
            cause -> recent.countFailure(instance.key(), cause, weight),
            () -> tlsFailures.invalidate(tried.peer()));
  }

  /** Whether a try failed because the gateway does not trust the certificate there. */
  boolean isUnverified(Line.Try tried) {
    return tried.failure().filter(Line.REFUSED::equals).isPresent()
        && tlsFailures.getIfPresent(tried.peer()) != null;
  }

  void note(TlsFailure failure) {
    tlsFailures.put(failure.peer(), failure.cause());
  }

  private Duration round() {
    recent
        .endSlice()
        .filter(counts -> leadership.isLeader())
        .map(
            counts ->
                new RequestCounts(
                    clock.millis(),
                    counts.requests(),
                    Map.copyOf(tlsFailures.asMap()),
                    counts.failures()))
        // A retry would end a slice early, and the next post makes up for this one.
        .ifPresent(
            bulletin ->
                bulletins
                    .post(RequestCounts.TOPIC, installation.name(), bulletin)
                    .onErrorComplete()
                    .block());
    return LastMinute.SLICE;
  }
}
