package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Steady;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ejection from a sample of the requests to two pools, with a first ejection of 2 s. */
@Tag("long")
class SampledEjectionTest {
  private final Path publicFolder = Project.folder("public");

  @AutoClose private final Backend sick = new Backend("sick");
  @AutoClose private final Backend well = new Backend("well");
  @AutoClose private final Backend other = new Backend("other");
  @AutoClose private final Gateway outside = new Gateway(publicFolder, Map.of());

  @AutoClose
  private final Stack stack =
      new Stack(
          List.of(new Etcd()),
          "--rollcall.gateway.traffic-lines-per-second=20",
          "--rollcall.ejection.first-length=2s",
          "--rollcall.pools.public.upstreams=" + publicFolder,
          "--rollcall.pools.public.gateways=" + outside.adminUrl(),
          "--rollcall.pools.public.services=pay");

  @Test
  void anInstanceIsOutForLongerEachTimeAndReturnsByItselfAlsoWithNoController() {
    Api api = stack.api;
    List.of(sick, well, other).forEach(each -> api.register("pay", each));
    api.settle();

    try (Steady load = new Steady(100, stack.gateway.url() + "/pay/", outside.url() + "/pay/")) {
      eventually(() -> assertThat(stack.file()).containsPattern("rollcall_sample \\{ [\\d.]+% "));
      sick.answerWith(503);
      figure(
          "a sick instance to its ejection, under sampling",
          eventually(() -> assertThat(ejections()).isNotEmpty()));
      eventually(
          () -> assertThat(ejections()).anyMatch(detail -> detail.endsWith("It is out for 4 s.")));
      sick.answerWith(200);
      eventually(() -> assertThat(api.ids("pay")).hasSize(3));
      int before = sick.requests();
      eventually(() -> assertThat(sick.requests()).isGreaterThan(before + 30));
      int failures = load.failures();
      load.await(100);
      assertThat(load.failures()).isEqualTo(failures);

      sick.answerWith(503);
      eventually(() -> assertThat(api.ids("pay")).hasSize(2));
    }
    stack.controller.process().stop();

    eventually(() -> assertThat(api.ids("pay")).hasSize(3));
    assertThat(api.events("service=pay", "ejected"))
        .allMatch(event -> event.path("id").asString().equals("sick"));
  }

  private List<String> ejections() {
    return stack.api.events("service=pay", "ejected").stream()
        .map(event -> event.path("detail").asString())
        .toList();
  }
}
