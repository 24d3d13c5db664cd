package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Tag("long")
class DurabilityTest {
  @AutoClose private final Etcd etcd = new Etcd("--quota-backend-bytes", "4000000");
  @AutoClose private final Server registry = Server.registry(etcd.url()).awaitReady();
  private final Api api = registry.api();

  @Test
  void everyAcknowledgedRegistrationSurvivesAKillInMidBurst() {
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    Disposable burst =
        Flux.range(0, 100_000)
            .flatMap(
                number ->
                    Mono.fromCallable(() -> api.register("burst", "i" + number, 80))
                        .subscribeOn(Schedulers.boundedElastic())
                        .doOnNext(reply -> acknowledged.add("i" + number))
                        .onErrorComplete(),
                8)
            .subscribe();
    eventually(() -> assertThat(acknowledged).hasSizeGreaterThan(300));

    etcd.process().kill();
    registry.process().kill();
    burst.dispose();
    etcd.process().start();
    registry.process().start();

    assertThat(registry.awaitReady().api().ids("burst")).containsAll(acknowledged);
  }

  /** A bump leaves the state of etcdutl's --bump-revision and --mark-compacted, which 3.4 lacks. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterARestoreMemoryWins(boolean bumped) throws IOException {
    Path backup = Project.folder("backup");
    Stream.of("deleted", "overridden").forEach(id -> api.register("restored", id, 80));
    backUp(backup);
    eventually(() -> api.register("restored", "newer", 80));
    api.maintain("later", "'zone': 'east'");
    api.put(Api.path("restored", "overridden") + "/override", "{\"status\": \"DOWN\"}").expect(200);
    api.delete(Api.path("restored", "deleted")).expect(204);
    throughout(ofSeconds(1), () -> assertThat(api.isStale()).isFalse());
    long revision = etcd.revision();

    registry.process().freeze();
    restore(backup);
    if (bumped) {
      eventually(
          () -> {
            etcd.put("/filler", "x");
            assertThat(etcd.revision()).isGreaterThan(revision + 10);
          });
      etcd.ctl("compact", String.valueOf(etcd.revision()));
    }
    registry.process().thaw();
    eventually(() -> api.register("restored", "after", 80));

    assertThat(api.ids("restored", "status=any")).containsExactly("after", "newer", "overridden");
    assertThat(etcd.births("restored")).hasSize(3);
    assertThat(etcd.instance("restored", "overridden").path("override").asString())
        .isEqualTo("DOWN");
    assertThat(etcd.ctl("get", "/rollcall/v1/maintenance/later")).contains("east");
  }

  @Test
  void postsNeverFillAnEtcdThatDoesNotCompactItself() {
    etcd.process().kill();
    etcd.process().startWith("--quota-backend-bytes", "16000000");
    eventually(() -> api.register("compacted", "a", 80));
    // As from a replica that hears 60,000 instances. Together they are twice the quota.
    String post = "x".repeat(480_000);

    for (int count = 0; count < 66; count++) {
      etcd.put("/rollcall/heard/busy", post);
      long written = etcd.revision();
      eventually(() -> assertThat(etcd.revision()).isGreaterThan(written));
    }

    api.register("compacted", "b", 80).expect(201);
  }

  @Test
  void aFullEtcdSaysSoAndHeartbeatsAndDeletesGoOn() {
    api.register("full", "first", 80);
    eventually(() -> assertThat(registry.metric("rollcall_reaper_working")).isOne());
    AtomicInteger number = new AtomicInteger();
    String body =
        "{\"host\": \"127.0.0.1\", \"port\": 80, \"ttlSeconds\": 600, \"metadata\": {\"filler\": \""
            + "x".repeat(16_000)
            + "\"}}";

    Http.Reply refusal =
        Stream.generate(() -> api.put(Api.path("full", "i" + number.incrementAndGet()), body))
            .limit(2000)
            .filter(reply -> reply.status() != 201)
            .findFirst()
            .orElseThrow();

    assertThat(refusal.expect(507).body()).contains("etcd is full");
    api.heartbeat("full", "first").expect(204);
    api.delete(Api.path("full", "first")).expect(204);
    assertThat(api.ids("full")).doesNotContain("first");
    api.delete(Api.path("full", "first")).expect(204);
    eventually(() -> assertThat(registry.metric("rollcall_reaper_working")).isZero());
    api.heartbeat("full", "i1").expect(204);
  }

  /** Past its quota, and not just at it, etcd 3.4.16 refuses a transaction that only deletes. */
  @Test
  void deletesGoOnWhenEtcdIsPastItsQuota() {
    api.register("full", "first", 80);
    etcd.process().kill();
    etcd.process().startWith("--quota-backend-bytes", "1000");
    eventually(
        () ->
            api.put(Api.path("full", "i"), "{\"host\": \"127.0.0.1\", \"port\": 80}").expect(507));

    api.delete(Api.path("full", "first")).expect(204);

    assertThat(etcd.births("full")).isEmpty();
    eventually(() -> assertThat(api.ids("full")).isEmpty());
  }

  private void backUp(Path backup) throws IOException {
    etcd.process().kill();
    FileSystemUtils.copyRecursively(etcd.data(), backup);
    etcd.process().start();
  }

  private void restore(Path backup) throws IOException {
    etcd.wipe();
    FileSystemUtils.copyRecursively(backup, etcd.data());
    Shell.run("chmod", "700", etcd.data().toString());
    etcd.process().start();
  }
}
