package dev.rollcall.controller.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.store.Revision;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static final Optional<String> NONE_FOUND = Optional.of("None found");
  private static final long LINGER = 2000;
  private static final long SETTLED = LINGER + Progress.HANDOVER.toMillis();

  private final Progress progress = new Progress();

  @Test
  void confirmsAsSoonAsAGatewayHasRetiredItsOldWorkers() {
    progress.published(1, new Revision("e", 10));
    progress.published(2, new Revision("e", 20));

    assertThat(confirmedBy(new Reading(2, 1L, LINGER, 0, 0, null), 0)).isEqualTo(10);
    assertThat(confirmedBy(new Reading(2, 1L, LINGER, 0, 0, null), 60_000)).isEqualTo(10);
    assertThat(confirmedBy(new Reading(1, 2L, LINGER, 0, 0, null), 60_001)).isEqualTo(10);
    assertThat(confirmedBy(new Reading(2, 2L, LINGER, 0, 0, null), 60_002)).isEqualTo(20);
  }

  @Test
  void confirmsOnlyOnceOldWorkersHaveStoppedTakingRequests() {
    progress.published(1, new Revision("e", 10));

    assertThat(confirmedAt(0, 1)).isZero();
    assertThat(confirmedAt(SETTLED - 1, 1)).isZero();
    assertThat(confirmedAt(SETTLED, 1)).isEqualTo(10);
  }

  @Test
  void aChangeThatLeavesTheFileAloneNeedsNoFurtherWait() {
    progress.published(1, new Revision("e", 10));
    confirmedAt(0, 1);
    progress.published(1, new Revision("e", 11));

    assertThat(confirmedAt(SETTLED, 1)).isEqualTo(11);
  }

  @Test
  void constantReloadsDoNotHoldBackEarlierRevisions() {
    long confirmed = 0;
    for (int generation = 1; generation <= 5; generation++) {
      progress.published(generation, new Revision("e", generation * 10L));
      confirmed = confirmedAt(generation * 1000L, generation);
    }

    assertThat(confirmed).isEqualTo(20);
  }

  @Test
  void anAnswerFromAnOldWorkerStartsTheWaitOver() {
    progress.published(2, new Revision("e", 20));
    confirmedAt(0, 2);
    confirmedAt(100, 1);

    assertThat(confirmedAt(SETTLED, 2)).isZero();
  }

  @Test
  void aGatewayThatDoesNotAnswerIsPending() {
    progress.published(1, new Revision("e", 10));
    progress.observe(Map.of("up", pollAt(0, 1), "silent", Poll.NONE), NONE_FOUND);

    GatewayReport report =
        progress.observe(Map.of("up", pollAt(9000, 1), "silent", Poll.NONE), NONE_FOUND);

    assertThat(report.confirmed().number()).isZero();
    assertThat(report.pending(new Revision("e", 10))).containsExactly("silent");
    assertThat(report.problem()).isNull();
  }

  @Test
  void withNoGatewayARevisionIsConfirmedOnlyIfThatIsOnPurpose() {
    progress.published(1, new Revision("e", 10));

    GatewayReport report = progress.observe(Map.of(), NONE_FOUND);
    assertThat(report.confirmed().number()).isZero();
    assertThat(report.problem()).isEqualTo("None found");

    assertThat(progress.observe(Map.of(), Optional.empty()).confirmed().number()).isEqualTo(10);
  }

  @Test
  void aPollThatHasBeenSeenConfirmsNoLaterRevision() {
    progress.published(1, new Revision("e", 10));
    confirmedAt(0, 1);
    confirmedAt(SETTLED, 1);
    progress.published(1, new Revision("e", 11));

    assertThat(confirmedAt(SETTLED, 1)).isEqualTo(10);
  }

  @Test
  void aFileThatThisControllerDidNotPublishProvesNothing() {
    progress.published(1, new Revision("e", 10));
    confirmedAt(0, 99);

    assertThat(confirmedAt(SETTLED, 99)).isZero();
  }

  private long confirmedBy(Reading reading, long millis) {
    Instant now = Instant.ofEpochMilli(millis);
    return progress
        .observe(Map.of("gateway", new Poll(reading, now, now)), NONE_FOUND)
        .confirmed()
        .number();
  }

  private long confirmedAt(long millis, long serving) {
    return progress
        .observe(Map.of("gateway", pollAt(millis, serving)), NONE_FOUND)
        .confirmed()
        .number();
  }

  private static Poll pollAt(long millis, long serving) {
    Instant now = Instant.ofEpochMilli(millis);
    return new Poll(new Reading(serving, null, LINGER, 0, 0, null), now, now);
  }
}
