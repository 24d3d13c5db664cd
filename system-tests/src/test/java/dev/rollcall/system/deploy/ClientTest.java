package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.rollcall.client.Instance;
import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Registration;
import dev.rollcall.client.Rollcall;
import dev.rollcall.client.RollcallException;
import dev.rollcall.client.Status;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientTest {
  private final Stack stack = Stack.shared();

  @Test
  void registersAgainWhenRemovedReportsStatusAndLeavesOnClose() {
    Registration registration;
    try (Rollcall client =
        Rollcall.builder()
            .url("http://127.0.0.1:" + Project.freePort() + ", " + stack.api.url() + "/")
            .build()) {
      registration =
          client.register(
              spec("kept-up").id("a b/c").ttl(ofSeconds(4)).metadata(Map.of("k", "v")).build());
      eventually(
          () ->
              assertThat(client.instances("Kept-Up"))
                  .extracting(Instance::id, Instance::metadata)
                  .containsExactly(tuple("a b/c", Map.of("k", "v"))));

      stack.api.delete(Api.path("kept-up", "a%20b%2Fc"));
      eventually(() -> assertThat(stack.api.ids("kept-up")).containsExactly("a b/c"));
      registration.setStatus(Status.DOWN);
      eventually(() -> assertThat(client.instances("kept-up")).isEmpty());
      assertThat(client.services()).contains("kept-up");
    }
    assertThat(registration.isRegistered()).isFalse();
    assertThat(stack.api.ids("kept-up", "status=any")).isEmpty();
  }

  @Test
  void startsWhileTheRegistryIsDownAndKeepsItsListsThroughAnOutage() {
    try (Server registry = Server.registry(stack.etcdUrls());
        Rollcall client =
            Rollcall.builder().url(registry.url()).drainTimeout(Duration.ZERO).build()) {
      registry.process().kill();
      Registration registration = client.register(spec("early").id("a").ttl(ofSeconds(60)).build());
      assertThatThrownBy(() -> client.instances("early"))
          .isInstanceOf(RollcallException.class)
          .hasMessageContaining("ConnectException");

      registry.process().start();
      eventually(() -> assertThat(registration.isRegistered()).isTrue());
      eventually(() -> assertThat(client.instances("early")).hasSize(1));

      registry.process().kill();
      stack.api.register("early", "b", 80);
      throughout(
          ofSeconds(1),
          () ->
              assertThat(client.instances("early")).extracting(Instance::id).containsExactly("a"));
      registry.process().start();
      eventually(() -> assertThat(client.instances("early")).hasSize(2));
    }
  }

  @Test
  void leavesAReplicaThatHasLostItsEtcd() {
    try (Etcd lost = new Etcd();
        Server cutOff = Server.registry(lost.url()).awaitReady();
        Rollcall client = Rollcall.builder().url(cutOff.url()).url(stack.api.url()).build()) {
      cutOff.api().register("moved-on", "old", 80);
      stack.api.register("moved-on", "new", 80);
      assertThat(client.instances("moved-on")).extracting(Instance::id).containsExactly("old");

      lost.process().kill();
      eventually(
          () ->
              assertThat(client.instances("moved-on"))
                  .extracting(Instance::id)
                  .containsExactly("new"));
    }
  }

  @Test
  void followsMoreServicesThanAUrlCanName() {
    try (Rollcall client = Rollcall.builder().url(stack.api.url()).build()) {
      IntStream.range(0, 30)
          .forEach(number -> assertThat(client.instances("x".repeat(200) + number)).isEmpty());
      assertThat(client.instances("one-of-many")).isEmpty();

      stack.api.register("one-of-many", "a", 80);
      eventually(() -> assertThat(client.instances("one-of-many")).hasSize(1));
    }
  }

  @Test
  void choosesByWeightAndPrefersAZoneThatHasInstances() {
    stack.api.register("chosen", "heavy", 80, "'weight': 9, 'zone': 'east'");
    stack.api.register("chosen", "light", 80, "'zone': 'west'");
    try (Rollcall client = Rollcall.builder().url(stack.api.url()).build()) {
      assertThat(count("light", () -> client.choose("chosen"))).isBetween(700L, 1300L);
      assertThat(count("light", () -> client.choose("chosen", "WEST"))).isEqualTo(10_000);
      assertThat(count("light", () -> client.choose("chosen", "north"))).isBetween(700L, 1300L);
      assertThat(client.choose("nobody-home")).isEmpty();
    }
  }

  private static long count(String id, Supplier<Optional<Instance>> choice) {
    return Stream.generate(choice)
        .limit(10_000)
        .filter(chosen -> chosen.orElseThrow().id().equals(id))
        .count();
  }

  private static InstanceSpec.Builder spec(String service) {
    return InstanceSpec.builder(service, "127.0.0.1", 80);
  }
}
