package dev.rollcall.controller.traffic;

import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import jakarta.annotation.PostConstruct;
import java.time.Clock;
import java.time.Duration;
import org.springframework.stereotype.Component;

/**
 * Posts the last minute's request counts as a bulletin, for those who have no Prometheus at hand.
 */
@Component
final class RequestPoster {
  private final RecentRequests recent = new RecentRequests();
  private final Bulletins bulletins;
  private final Installation installation;
  private final Leadership leadership;
  private final Clock clock;
  private final Supervisor supervisor;

  RequestPoster(
      Bulletins bulletins,
      Installation installation,
      Leadership leadership,
      Clock clock,
      Supervisor supervisor) {
    this.bulletins = bulletins;
    this.installation = installation;
    this.leadership = leadership;
    this.clock = clock;
    this.supervisor = supervisor;
  }

  @PostConstruct
  void start() {
    supervisor.supervise(new Loop("Posting request counts", this::round));
  }

  void count(Labeller.Labels labels, Line line) {
    recent.count(labels, line);
  }

  private Duration round() {
    recent
        .endSlice()
        .filter(counts -> leadership.isLeader())
        .map(counts -> new RequestCounts(clock.millis(), counts))
        // A retry would end a slice early, and the next post makes up for this one.
        .ifPresent(
            bulletin ->
                bulletins
                    .post(RequestCounts.TOPIC, installation.name(), bulletin)
                    .onErrorComplete()
                    .block());
    return RecentRequests.SLICE;
  }
}
