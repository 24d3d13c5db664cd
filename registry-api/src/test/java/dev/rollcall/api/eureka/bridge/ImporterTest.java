package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.api.eureka.Origin;
import dev.rollcall.api.eureka.Submission;
import dev.rollcall.api.eureka.Submissions;
import dev.rollcall.core.admission.Admissions;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.catalog.MemoryCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImporterTest {

  private final MemoryCatalog catalog = new MemoryCatalog();
  private final ManualClock clock = new ManualClock();
  private final Importer importer =
      new Importer(catalog, catalog, Admissions.to(catalog), ofSeconds(60), clock, clock);

  @Test
  void copiesEurekasOwnInstancesAndRemovesOnlyItsCopies() {
    catalog.put(Instances.at("pay", "native"));

    follow(
        Submissions.of("theirs"),
        Submissions.of("exported", "'metadata': {'rollcall.origin': 'rollcall'}"));
    assertThat(catalog.ids()).containsExactly("native", "theirs");

    follow();
    assertThat(catalog.ids()).containsExactly("native");
  }

  @Test
  void aEurekaThatReturnsEmptyGetsTimeToRefill() {
    follow(Submissions.of("theirs"));
    importer.noteOutage();
    clock.advance(ofMinutes(5));
    follow();

    clock.advance(ofSeconds(90));
    follow();
    assertThat(catalog.ids()).containsExactly("theirs");

    clock.advance(ofSeconds(1));
    follow();
    assertThat(catalog.ids()).isEmpty();
  }

  @Test
  void aReplicaThatTakesOverWhileEurekaRefillsRemovesOnlyWhatItSeesLeave() {
    follow(Submissions.of("slow"), Submissions.of("leaving"));
    Importer next =
        new Importer(catalog, catalog, Admissions.to(catalog), ofSeconds(60), clock, clock);

    next.follow(List.of(Submissions.of("leaving")), () -> {});
    next.follow(List.of(), () -> {});

    assertThat(catalog.ids()).containsExactly("slow");
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, true"})
  void ofTwoRegistrationsOfOneIdTheLaterWins(long dirtyAt, boolean imported) {
    catalog.put(Instances.at("pay", "moving"));

    follow(Submissions.of("moving", "'lastDirtyTimestamp': " + dirtyAt));

    assertThat(catalog.snapshot().services().instances().map(Origin::isImported))
        .containsExactly(imported);
  }

  private void follow(Submission... remote) {
    importer.follow(List.of(remote), () -> {});
  }
}
