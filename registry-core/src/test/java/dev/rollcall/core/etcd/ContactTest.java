package dev.rollcall.core.etcd;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.ManualClock;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContactTest {
  private final ManualClock clock = new ManualClock();
  private final Contact contact = new Contact(clock);

  @ParameterizedTest
  @CsvSource({"1, e, 2, false", "4, e, 2, true", "1, e, 3, true", "1, wiped, 2, true"})
  void aGapAnElectionAndANewEpochAreEachAnOutage(
      int seconds, String epoch, long term, boolean outage) {
    contact.noteAnswer("e", 2);
    clock.advance(ofSeconds(seconds));
    contact.noteAnswer(epoch, term);
    Instant ended = clock.instant();
    clock.advance(ofSeconds(1));

    assertThat(contact.lastOutage()).isEqualTo(outage ? Optional.of(ended) : Optional.empty());
  }

  @Test
  void anOutageLastsWhileEtcdDoesNotAnswer() {
    contact.noteAnswer("e", 2);
    clock.advance(ofMinutes(1));

    assertThat(contact.lastOutage()).contains(clock.instant());
  }
}
