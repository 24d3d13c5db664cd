package dev.rollcall.core.etcd;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells from etcd's answers when it last had an outage. */
final class Contact {
  /** The mirror asks each second. */
  private static final Duration LONGEST_GAP = ofSeconds(3);

  private final SteadyClock clock;
  private @Nullable Instant answeredAt;
  private @Nullable Instant outageAt;
  private String epoch = "";
  private long term;

  Contact(SteadyClock clock) {
    this.clock = clock;
  }

  synchronized void noteAnswer(String foundEpoch, long foundTerm) {
    if (isSilent() || (answeredAt != null && (foundTerm != term || !foundEpoch.equals(epoch)))) {
      outageAt = clock.instant();
    }
    answeredAt = clock.instant();
    epoch = foundEpoch;
    term = foundTerm;
  }

  /** The present moment, for as long as etcd does not answer. */
  synchronized Optional<Instant> lastOutage() {
    return Optional.ofNullable(isSilent() ? clock.instant() : outageAt);
  }

  private boolean isSilent() {
    return answeredAt != null && clock.instant().isAfter(answeredAt.plus(LONGEST_GAP));
  }
}
