package dev.rollcall.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.Txn;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest {
  private static final int PAST_AN_AUDIT = 11 * 60;

  private final World world = new World(1);
  private final Node replica = world.startReplica();
  private final Node controller = world.startController();
  private Member member;

  @BeforeEach
  void startThreeInstances() {
    member = world.add("pay", null, 3).get(0);
    world.run(20);
  }

  /** Writes wait for the watch, and a large catalog takes seconds to list. */
  @Test
  void theWatchGoesOnThroughAnAudit() {
    controller
        .connection
        .commit(
            Txn.of(
                Txn.put(Keys.INSTANCES + "pay/edited", "unreadable"),
                Txn.put(Keys.INSTANCES + "pay/%61", Values.encode(member.instance))))
        .subscribe();
    int before = replica.connection.watchesOpened;

    world.run(PAST_AN_AUDIT);

    assertThat(replica.connection.watchesOpened).isEqualTo(before);
    assertThat(world.violations).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"override", "delete", "arrival"})
  void aChangeThatTheWatchDroppedIsFound(String change) {
    controller.connection.dropped = each -> each.key().startsWith(Keys.INSTANCES);
    switch (change) {
      case "override" ->
          replica.registry.update(member.key(), each -> each.withOverride(Status.DOWN)).subscribe();
      case "delete" -> {
        member.beats = false;
        replica.registry.deregister(member.key()).subscribe();
      }
      default -> world.add("shop", null, 1);
    }
    world.run(5);
    controller.connection.dropped = each -> false;
    assertThat(shownBy(controller)).isNotEqualTo(shownBy(replica));

    world.run(PAST_AN_AUDIT);

    assertThat(shownBy(controller)).isEqualTo(shownBy(replica));
  }

  private static List<Instance> shownBy(Node node) {
    return node.mirror.snapshot().services().instances().toList();
  }
}
