package dev.rollcall.controller.canary;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.TrialProgress;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Posts each trial's figures as a bulletin, at most once a second. */
final class ProgressPoster {
  private static final Duration INTERVAL = ofSeconds(1);

  private record Posted(TrialProgress progress, Instant at) {}

  private final Map<String, Posted> posted = new HashMap<>();
  private final Bulletins bulletins;
  private final SteadyClock clock;

  ProgressPoster(Bulletins bulletins, SteadyClock clock) {
    this.bulletins = bulletins;
    this.clock = clock;
  }

  /** Goes on from what was posted of the trial's earlier steps, by any leader. */
  Chart chartOf(String service, Canary.Candidate trial, Instant timeOfDay) {
    List<TrialProgress.Point> earlier =
        bulletins
            .read(TrialProgress.TOPIC, service)
            .filter(progress -> progress.isOf(trial))
            .map(TrialProgress::points)
            .blockOptional()
            .orElse(List.of());
    return new Chart(trial.began(), earlier, timeOfDay);
  }

  /** A step's last figures are posted at once. The next post makes up for one that fails. */
  void post(String service, TrialProgress progress, boolean isLast) {
    Posted last = posted.get(service);
    if (last == null
        || isLast
        || (!progress.equals(last.progress())
            && clock.instant().isAfter(last.at().plus(INTERVAL)))) {
      bulletins.post(TrialProgress.TOPIC, service, progress).onErrorComplete().block();
      posted.put(service, new Posted(progress, clock.instant()));
    }
  }

  void forgetAllBut(Set<String> services) {
    posted.keySet().retainAll(services);
  }
}
