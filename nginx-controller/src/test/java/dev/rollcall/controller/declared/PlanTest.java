package dev.rollcall.controller.declared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.store.Revision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final Lifetime DAY = Lifetime.ofTtl(86_400);

  private final Declared pod = declared("a", "Pod t/a", "uid-1", true);
  private Set<String> unread = Set.of();

  @Test
  void whatIsMissingIsWrittenAndWhatIsThereIsLeftAlone() {
    Instance stored = store(pod, "ours");
    Plan plan = plan(List.of(pod), stored);

    assertThat(stored.lifetime()).isEqualTo(DAY);
    assertThat(plan.stored()).containsExactly(pod);
    assertThat(plan.writes()).isEmpty();
    assertThat(plan.removals()).isEmpty();
  }

  @Test
  void onlyThisInstallationsInstancesAreRemovedAndOnlyIfTheirPlaceWasRead() {
    Instance own = store(pod, "ours");
    Instance[] all = {
      own, store(declared("b", "Pod t/b", "uid-2", true), "theirs"), Instances.at("pay", "self")
    };

    assertThat(plan(List.of(), all).removals()).containsExactly(own);
    unread = Set.of(pod.object());
    assertThat(plan(List.of(), all).removals()).isEmpty();
  }

  @Test
  void anotherInstallationsRecordDoesForTheSamePodAndStaysAgainstAnother() {
    Instance theirs = store(pod, "theirs");
    Declared namesake = declared("a", "Pod t/a", "uid-2", true);

    assertThat(plan(List.of(pod), theirs).stored()).containsExactly(pod);
    assertThat(plan(List.of(namesake), theirs).writes()).isEmpty();
    assertThat(plan(List.of(namesake), theirs).conflicts().get(namesake))
        .contains("installation theirs");
  }

  @Test
  void ofTwoWithOneKeyTheFirstWins() {
    Declared late = declared("a", "StaticService pay", "", true);
    Plan plan = plan(List.of(pod, late));

    assertThat(plan.writes()).extracting(Plan.Write::declared).containsExactly(pod);
    assertThat(plan.conflicts()).containsOnlyKeys(late);
  }

  @Test
  void anUnreadyPodIsListedOnlyToHoldItsOverride() {
    Instance stored = store(pod, "ours");
    List<Declared> unready = List.of(declared("a", "Pod t/a", "uid-1", false));
    Instance overridden = stored.withOverride(Status.UP);

    assertThat(plan(unready, stored).removals()).containsExactly(stored);
    assertThat(plan(unready, overridden).writes())
        .extracting(write -> write.registration().status())
        .containsExactly(Status.DOWN);
    assertThat(plan(List.of(declared("a", "Pod t/a", "uid-2", false)), overridden).removals())
        .containsExactly(overridden);
  }

  @Test
  void aPodWithAFaultKeepsItsLastValidRegistrationButNotAnEarlierPods() {
    Instance stored = store(pod, "ours");
    Declared faulty = new Declared(pod.key(), pod.object(), pod.uid(), null, true, null);

    assertThat(plan(List.of(faulty), stored).stored()).containsExactly(faulty);
    assertThat(
            plan(
                    List.of(new Declared(pod.key(), pod.object(), pod.uid(), null, false, null)),
                    stored)
                .removals())
        .isEmpty();
    assertThat(
            plan(List.of(new Declared(pod.key(), pod.object(), "uid-2", null, true, null)), stored)
                .removals())
        .containsExactly(stored);
  }

  @Test
  void anObjectsOldInstanceGoesOnlyOnceItsNewOneIsStored() {
    Instance old = store(declared("old", "StaticService pay", "", true), "ours");
    Declared next = declared("new", "StaticService pay", "", true);

    assertThat(plan(List.of(next), old).removals()).isEmpty();
    assertThat(plan(List.of(next), old, store(next, "ours")).removals()).containsExactly(old);
  }

  private static Declared declared(String id, String object, String uid, boolean ready) {
    Instance template = Instances.at("pay", id);
    return new Declared(
        template.key(), object, uid, template.registration().withAddress(null), ready, null);
  }

  private Instance store(Declared declared, String installation) {
    Plan.Write write =
        new Plan(List.of(declared), object -> false, snapshot(), installation).writes().get(0);
    return Instance.of(declared.key(), write.registration().withAddress("10.0.0.1"), Instant.EPOCH);
  }

  private Plan plan(List<Declared> declared, Instance... catalog) {
    return new Plan(declared, unread::contains, snapshot(catalog), "ours");
  }

  private Snapshot snapshot(Instance... instances) {
    Revision revision = new Revision("epoch", 1);
    return new Snapshot(
        revision,
        false,
        Services.of(List.of(instances)),
        List.of(),
        Maintenances.NONE,
        Map.of(),
        Pools.NONE);
  }
}
