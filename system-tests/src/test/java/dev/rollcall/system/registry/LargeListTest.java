package dev.rollcall.system.registry;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Parallel;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** One service whose list is 10 MB. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LargeListTest {
  private static final int INSTANCES = 2000;
  private static final String FILLER = "'metadata': {'filler': '" + "x".repeat(4500) + "'}";
  private static final String END_OF_HEAD = "\r\n\r\n";
  private static final String LIST = "/v1/services/large/instances";

  @AutoClose private final Etcd etcd = new Etcd();

  /** With room for a few copies of the list, and not for one for each reader. */
  @AutoClose
  private final Server registry =
      Server.registry(etcd.url(), "-Xmx256m", "-XX:MaxDirectMemorySize=64m").awaitReady();

  private final Api api = registry.api();
  private final AtomicInteger ports = new AtomicInteger(80);

  @BeforeAll
  void register() {
    Parallel.forEach(0, INSTANCES, number -> api.register("large", "i" + number, 80, FILLER));
  }

  @Test
  void noWatcherThatReadsIsDroppedWhileTheListChanges() {
    double droppedBefore = registry.metric("rollcall_watchers_dropped_total");
    AtomicInteger synced = new AtomicInteger();
    Disposable.Composite watchers = Disposables.composite();

    for (int watcher = 0; watcher < 20; watcher++) {
      change();
      watchers.add(
          api.stream("/v1/watch?service=large")
              .takeUntil("event: synced"::equals)
              .filter("event: synced"::equals)
              .subscribe(line -> synced.incrementAndGet()));
    }

    eventually(() -> assertThat(synced).hasValue(20));
    assertThat(registry.metric("rollcall_watchers_dropped_total")).isEqualTo(droppedBefore);
    watchers.dispose();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        LIST,
        "/eureka/apps/LARGE",
        "/eureka/apps",
        "/eureka/vips/large",
        "/v1/prometheus/targets"
      })
  void slowReadersShareOneCopyAndEachGetsAllOfIt(String path) {
    String whole = api.get(path).expect(200).body();

    List<Wire> readers = Stream.generate(() -> beginToRead(path)).limit(51).toList();

    assertThat(api.get(path).expect(200).body().equals(whole)).isTrue();
    assertThat(readers.stream().filter(reader -> reader.rest().equals(whole))).hasSize(51);
    assertThat(registry.process().log()).doesNotContain("OutOfMemory", "ERROR");
  }

  @ParameterizedTest
  @ValueSource(strings = {LIST, "/eureka/apps/LARGE"})
  void slowReadersOfSeveralVersionsShareWhatHasNotChanged(String path) {
    List<Wire> readers =
        Stream.generate(
                () -> {
                  change();
                  return beginToRead(path);
                })
            .limit(10)
            .toList();

    assertThat(readers).allMatch(reader -> reader.rest().contains("i999"));
  }

  /** Each maintenance entry changes how every instance is shown. */
  @Test
  void slowReadersOfListsThatShareNothingAreCutOffBeforeMemoryEnds() {
    List<Wire> readers = new ArrayList<>();
    for (int entry = 0; entry < 8; entry++) {
      api.maintain("m" + entry + "?force=true", "'service': 'large'");
      readers.add(beginToRead(LIST + "?status=any"));
      api.delete("/v1/maintenance/m" + entry);
    }

    assertThatThrownBy(readers.get(0)::rest).hasStackTraceContaining("Connection reset");
    assertThat(readers.get(7).rest().endsWith("]}")).isTrue();
    assertThat(registry.process().log()).contains("too slow to read").doesNotContain("ERROR");
  }

  @Test
  void aConnectionTakesTheNextRequestAfterALargeAnswerOrItsHead() {
    Http.Reply list = api.get(LIST);
    String request = LIST + " HTTP/1.1\nHost: localhost\n";
    Wire caller = new Wire("127.0.0.1", registry.url());

    assertThat(caller.send("HEAD " + request + "\n").readThrough(END_OF_HEAD))
        .contains("Content-Length: " + list.body().length());
    assertThat(caller.send("GET " + request + "\n").readThrough(END_OF_HEAD))
        .startsWith("HTTP/1.1 200");
    assertThat(caller.read(list.body().length()).equals(list.body())).isTrue();
    caller.send(
        "GET " + request + "If-None-Match: " + list.header("ETag") + "\nConnection: close\n\n");
    assertThat(caller.rest()).startsWith("HTTP/1.1 304");
  }

  private void change() {
    api.register("large", "i0", ports.incrementAndGet(), FILLER);
  }

  private Wire beginToRead(String path) {
    Wire reader = new Wire("127.0.0.1", registry.url()).send("GET " + path + " HTTP/1.0\n\n");
    assertThat(reader.readThrough(END_OF_HEAD)).contains(" 200 ");
    return reader;
  }
}
