package dev.rollcall.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.store.Txn;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulationTest {
  /** To play one seed, give -Dseed=N. */
  private static LongStream seeds() {
    Long chosen = Long.getLong("seed");
    return chosen == null ? LongStream.range(0, 1000) : LongStream.of(chosen);
  }

  @Test
  void noSeedBreaksAnInvariant() {
    assertThat(violations(world -> {}).limit(10)).isEmpty();
  }

  @Test
  void withoutTheFenceAnInstanceThatWasHeardIsReaped() {
    Predicate<Txn.Condition> fence =
        each ->
            each.kind() == Txn.Condition.Kind.REVISION_AT_MOST || each.key().startsWith(Keys.LOCKS);
    UnaryOperator<Txn> unfenced =
        txn ->
            txn.operations().stream()
                    .limit(1)
                    .anyMatch(each -> each.key().startsWith(Keys.INSTANCES))
                ? new Txn(
                    txn.conditions().stream().filter(fence.negate()).toList(), txn.operations())
                : txn;

    assertThat(
            violations(world -> world.tamper = unfenced)
                .anyMatch(each -> each.contains("was reaped")))
        .isTrue();
  }

  @Test
  void withoutTheWaitForReplicasAnInstanceThatWasHeardIsReaped() {
    UnaryOperator<LeaseTable.View> impatient =
        view -> new LeaseTable.View(view.revision(), view.leases(), Long.MAX_VALUE, view.outage());

    assertThat(
            violations(world -> world.distort = impatient)
                .anyMatch(each -> each.contains("was reaped")))
        .isTrue();
  }

  @Test
  void aSeedFixesTheRun() {
    Supplier<List<Event>> run =
        () -> {
          World world = new World(7);
          new Scenario(world).play();
          return world.history();
        };

    assertThat(run.get()).isNotEmpty().containsExactlyInAnyOrderElementsOf(run.get());
  }

  private static Stream<String> violations(Consumer<World> setUp) {
    return seeds()
        .parallel()
        .unordered()
        .boxed()
        .flatMap(
            seed -> {
              World world = new World(seed);
              setUp.accept(world);
              return new Scenario(world)
                  .play().stream().limit(1).map(each -> "seed " + seed + ": " + each);
            });
  }
}
