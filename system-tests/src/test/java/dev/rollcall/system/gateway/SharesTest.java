package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Splits and weights, where reloads and failures could bend them. */
class SharesTest {

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;

  @AutoClose private final Backend one = new Backend("one");
  @AutoClose private final Backend two = new Backend("two");
  @AutoClose private final Backend three = new Backend("three");

  /** The limits are about five standard deviations from what is expected. */
  @Test
  void splitsWeightsAndTurnsHoldWithOneRequestBetweenReloads() {
    List<String> splits = new ArrayList<>();
    for (int copy = 0; copy < 12; copy++) {
      for (String balance : List.of("RoundRobin", "LeastConnections")) {
        String name = "rare-" + splits.size();
        splits.add(name);
        api.register(name, one, "'version': 'v1'");
        api.register(name, two, "'version': 'v2'");
        stack.declare(
            name,
            "{service: %s, balance: %s, split: [{version: v1, percent: 75}, {version: v2, percent: 25}]}"
                .formatted(name, balance));
        api.register(name + "-weights", one, "'weight': 3");
        api.register(name + "-weights", two);
        api.register(name + "-turns", one);
        api.register(name + "-turns", two);
      }
    }
    eventually(
        () ->
            assertThat(stack.file())
                .contains(
                    splits.stream().map(name -> "share1." + name + " ").toArray(String[]::new)));

    Multiset<String> second = HashMultiset.create();
    for (int reload = 0; reload < 10; reload++) {
      api.register("unrelated", "a", 1 + reload);
      api.settle();
      for (String name : splits) {
        for (String kind : List.of("", "-weights", "-turns")) {
          if (Load.once(stack.gateway.url() + "/" + name + kind + "/").body().contains("\"two\"")) {
            second.add(kind);
          }
        }
      }
    }

    assertThat(List.of(second.count(""), second.count("-weights")))
        .allSatisfy(count -> assertThat(count).as("of 240").isBetween(27, 95));
    assertThat(second.count("-turns")).as("of 240").isBetween(80, 160);
  }

  @ParameterizedTest
  @ValueSource(strings = {"RoundRobin", "LeastConnections", "ClientAddressHash"})
  void aRequestGoesOnToAnotherZoneOrVersionOnlyIfNoneOfItsOwnAcceptsIt(String balance) {
    String name = "fall-" + balance.toLowerCase(Locale.ROOT);
    api.register(name, one, "'zone': 'east', 'version': 'v1', 'weight': 2");
    api.register(name, two, "'zone': 'east', 'version': 'v1'");
    api.register(name, three, "'zone': 'west', 'version': 'v1'");
    api.register(name, "dead", Project.freePort(), "'version': 'v2'");
    stack.declare(
        name + "-near",
        "{service: %s, paths: [/%s-near], balance: %s, preferZone: east, split: [{version: v1, percent: 100}]}"
            .formatted(name, name, balance));
    stack.declare(
        name,
        "{service: %s, balance: %s, split: [{version: v1, percent: 1}, {version: v2, percent: 99}]}"
            .formatted(name, balance));
    eventually(
        () -> assertThat(stack.file()).contains("share1." + name, "route." + name + "-near"));
    api.settle();

    assertThat(stack.gateway.servedBy("/" + name + "-near")).isSubsetOf("one", "two");
    assertThat(stack.gateway.servedBy("/" + name)).isSubsetOf("one", "two", "three");
    one.close();
    two.close();
    assertThat(stack.gateway.servedBy("/" + name + "-near")).containsOnly("three");
  }

  @Test
  void aVersionThatALeftoverSplitDoesNotNameServesAndTheHistoryAndWhySaySo() {
    api.register("leftover", one, "'version': 'v1'");
    api.register("leftover", two, "'version': 'v2'");
    api.register("leftover", three, "'version': 'v3'");
    stack.declare(
        "leftover",
        "{service: leftover, split: [{version: v1, percent: 100}, {version: v2, percent: 0}]}");
    eventually(() -> assertThat(stack.gateway.servedBy("/leftover/")).containsOnly("one"));

    api.delete(Api.path("leftover", "one") + "?wait=50s").expect(200);

    assertThat(stack.gateway.servedBy("/leftover/")).containsOnly("three");
    eventually(
        () ->
            assertThat(api.events("service=leftover").toString())
                .contains("so the traffic goes to v3"));
    eventually(
        () ->
            assertThat(new CommandLine(stack, "").expect(0, "why leftover three"))
                .contains("three is routable.", "so the traffic goes to v3"));
  }
}
