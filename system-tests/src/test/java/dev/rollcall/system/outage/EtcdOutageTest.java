package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EtcdOutageTest {
  @AutoClose private static Stack stack;
  @AutoClose private static Backend backend;

  @BeforeAll
  static void start() {
    stack = new Stack();
    backend = new Backend("a");
    stack.api.register("steady", backend);
    stack.api.settle();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsGoStaleAndWritesAreRefusedUntilEtcdReturns(boolean frozen) {
    Child etcd = stack.etcd.process();
    List<String> events = stack.api.lines("/v1/watch?service=steady");
    String label = frozen ? "etcd frozen" : "etcd killed";
    (frozen ? (Runnable) etcd::freeze : (Runnable) etcd::kill).run();
    try {
      figure(label + " to stale", eventually(() -> assertThat(stack.api.isStale()).isTrue()));
      figure(
          label + ", refusal of a write",
          timed(
              () ->
                  assertThat(
                          stack
                              .api
                              .put(
                                  Api.path("refused", "a"),
                                  "{\"host\": \"127.0.0.1\", \"port\": 80}")
                              .expect(503)
                              .header("Retry-After"))
                      .isNotNull()));
      stack.api.heartbeat("steady", "a").expect(503);
      stack.api.get(Api.path("steady", "unknown")).expect(503);
      assertThat(stack.api.ids("steady")).containsExactly("a");
      stack.api.get("/actuator/health/readiness").expect(200);
      stack.gateway.fresh("/steady/").expect(200);
    } finally {
      (frozen ? (Runnable) etcd::thaw : (Runnable) etcd::start).run();
    }

    eventually(() -> stack.etcd.ctl("get", "anything"));
    figure(
        label + ", its return to a heartbeat",
        eventually(() -> stack.api.heartbeat("steady", "a").expect(204)));
    eventually(() -> stack.api.register("after-" + frozen, backend));
    eventually(() -> stack.gateway.fresh("/after-" + frozen + "/").expect(200));
    assertThat(events).containsSubsequence("event: synced", "event: stale", "event: stale");
  }

  @Test
  void programsThatStartWithoutEtcdClaimNothingAndLeaveTheRoutesAlone() {
    String file = stack.file();
    stack.etcd.process().kill();
    stack.controller.process().kill();
    stack.controller.process().start();
    try (Server late = Server.registry(stack.etcdUrls())) {
      try {
        for (Server server : List.of(late, stack.controller)) {
          eventually(() -> server.api().get("/actuator/health/liveness").expect(200));
          server.api().get("/actuator/health/readiness").expect(503);
        }
        late.api().get("/v1/services/steady/instances").expect(503);
        late.api().get("/v1/watch").expect(503);
        throughout(ofSeconds(2), () -> assertThat(stack.file()).isEqualTo(file));
        stack.gateway.fresh("/steady/").expect(200);
      } finally {
        stack.etcd.process().start();
      }
      assertThat(late.awaitReady().api().ids("steady")).containsExactly("a");
      eventually(stack.api::settle);
    }
  }

  @Test
  void aWatcherThatEtcdHasCompactedPastListsAgain() {
    stack.api.register("compacted", "old", 80);
    stack.registry.process().freeze();
    try {
      // The restart breaks the frozen replica's watch, so that it cannot catch up from a buffer.
      stack.etcd.process().kill();
      stack.etcd.process().start();
      eventually(() -> stack.etcd.ctl("del", "/rollcall/v1/instances/compacted/old"));
      stack.etcd.ctl("put", "/rollcall/v1/instances/compacted/unreadable", "not JSON");
      stack.etcd.ctl("compact", String.valueOf(stack.etcd.revision()));
    } finally {
      stack.registry.process().thaw();
    }

    eventually(() -> stack.api.register("compacted", "new", 80));
    assertThat(stack.api.ids("compacted")).containsExactly("new");
    eventually(stack.api::settle);
  }
}
