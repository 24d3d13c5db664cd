package dev.rollcall.core.loop;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Throwables;
import dev.rollcall.core.catalog.MemoryCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

class SupervisorTest {

  private static final Duration BOUND = ofSeconds(1);
  private static final Duration SOON = ofMillis(10);

  @AutoClose private final Supervisor supervisor = new Supervisor(BOUND);
  private final TestClaim claim = new TestClaim();
  private final Leadership leadership =
      new Leadership("Claiming", claim, supervisor, new MemoryCatalog());

  @BeforeEach
  void lead() {
    leadership.loops().forEach(supervisor::supervise);
    await().until(leadership::isLeader);
  }

  static Stream<Throwable> fatalThrowables() {
    return Stream.of(
        new OutOfMemoryError("on purpose"),
        new CompletionException(new OutOfMemoryError("on purpose")),
        new AssertionError("on purpose"),
        new InterruptedException("on purpose"));
  }

  @ParameterizedTest
  @MethodSource("fatalThrowables")
  void aLoopThatDiesFailsLivenessAndGivesUpLeadershipForGood(Throwable fatal) {
    supervisor.supervise(
        new Loop(
            "Dying",
            () -> {
              Throwables.throwIfInstanceOf(fatal, InterruptedException.class);
              Throwables.throwIfUnchecked(fatal);
              return SOON;
            }));

    await().during(ofMillis(500)).until(() -> !supervisor.isLive() && !claim.isHeld());
    assertThat(leadership.isLeader()).isFalse();
  }

  @Test
  void theClaimIsReleasedAlsoWhenItsOwnLoopDies() {
    claim.fatal = new OutOfMemoryError("on purpose");

    await().until(() -> !claim.isHeld());
    assertThat(supervisor.isLive()).isFalse();
  }

  @Test
  void aStuckRoundFailsLivenessAndGivesUpLeadershipUntilItReturns() {
    CountDownLatch returns = new CountDownLatch(1);
    supervisor.supervise(
        new Loop(
            "Hanging",
            () -> {
              returns.await();
              return SOON;
            }));

    await().until(() -> !supervisor.isLive() && !claim.isHeld());
    returns.countDown();
    await().until(() -> supervisor.isLive() && leadership.isLeader());
  }

  @Test
  void loopsThatFailAndRetryOrRestOrMakeProgressLeaveTheLeaderLive() {
    AtomicInteger tries = new AtomicInteger();
    supervisor.supervise(
        new Loop(
            "Failing",
            () -> {
              tries.incrementAndGet();
              throw new IllegalStateException("etcd is down");
            }));
    supervisor.supervise(new Loop("Resting", () -> ofMinutes(1)));
    CountDownLatch never = new CountDownLatch(1);
    Loop busy =
        new Loop(
            "Busy",
            () -> {
              never.await();
              return SOON;
            });
    supervisor.supervise(busy);
    Disposable progress = Flux.interval(ofMillis(50)).subscribe(tick -> busy.noteProgress());

    await()
        .during(BOUND.multipliedBy(2))
        .failFast(() -> !leadership.isLeader())
        .until(supervisor::isLive);
    progress.dispose();
    assertThat(tries).hasValueGreaterThan(1);
  }

  @Test
  void aWakeUpCutsTheWaitShort() {
    AtomicInteger rounds = new AtomicInteger();
    Loop loop =
        new Loop(
            "Waiting",
            () -> {
              rounds.incrementAndGet();
              return ofMinutes(10);
            });
    supervisor.supervise(loop);
    await().until(() -> rounds.get() == 1);

    loop.wake();

    await().until(() -> rounds.get() == 2);
  }

  @Test
  void aLeaderOnlyRoundStandsByWithoutTheClaim() throws InterruptedException {
    List<String> ran = new ArrayList<>();
    Loop.Round round =
        leadership.only(
            () -> {
              ran.add("led");
              return SOON;
            },
            () -> ran.add("stood by"));

    round.run();
    claim.free = false;
    await().until(() -> !claim.isHeld());
    round.run();

    assertThat(ran).containsExactly("led", "stood by");
  }

  @Test
  void stoppingIsNoDeath() {
    supervisor.close();

    assertThat(supervisor.isLive()).isTrue();
  }

  private static final class TestClaim implements Claim {
    volatile boolean free = true;
    volatile Error fatal;
    private volatile boolean held;

    @Override
    public Duration renew() {
      if (fatal != null) {
        throw fatal;
      }
      held = free;
      return SOON;
    }

    @Override
    public boolean isHeld() {
      return held;
    }

    @Override
    public void release() {
      held = false;
    }
  }
}
