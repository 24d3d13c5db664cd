package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthCheckTest {
  private static final String CHECK = "'healthCheck': {'path': '/ready', 'intervalSeconds': 1}";

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  @AutoClose private final Backend sound = new Backend("sound");
  @AutoClose private final Backend sick = new Backend("sick");

  @ParameterizedTest
  @ValueSource(ints = {500, 302, 0})
  void aFailingInstanceLeavesTrafficStaysRegisteredAndReturns(int answer) {
    String service = "checked-" + answer;
    api.register(service, sound, CHECK);
    api.register(service, sick, CHECK);
    eventually(() -> assertThat(stack.gateway.servedBy("/" + service + "/")).hasSize(2));

    api.settle();
    sick.answerHealthWith(answer);
    figure(
        "health path answers " + answer + " (1 s, 3 times) to out of nginx",
        eventually(
            () ->
                assertThat(stack.gateway.servedBy("/" + service + "/")).containsExactly("sound")));
    assertThat(api.ids(service)).containsExactly("sound");
    assertThat(api.register(service, sick, CHECK).json().at("/reasons/0/code").asString())
        .isEqualTo("HEALTH_FAILING");

    sick.answerHealthWith(200);
    eventually(() -> assertThat(stack.gateway.servedBy("/" + service + "/")).hasSize(2));
  }

  @Test
  void whenEveryInstanceHangsTheyStayRoutedAndTheApiSaysThatProbesTimeOut() {
    List<Backend> both = List.of(sound, sick);
    both.forEach(each -> api.register("hanging", each, CHECK));
    eventually(() -> assertThat(api.ids("hanging")).hasSize(2));

    both.forEach(each -> each.answerHealthWith(0));
    eventually(
        () ->
            assertThat(api.lookup("hanging").findValuesAsString("health"))
                .containsExactly("TIMING_OUT", "TIMING_OUT"));

    both.forEach(each -> each.answerHealthWith(200));
    eventually(
        () ->
            assertThat(api.lookup("hanging").findValuesAsString("health"))
                .containsExactly("PASSING", "PASSING"));
  }

  @Test
  void aCheckedInstanceGetsNoTrafficBeforeItsFirstPass() {
    sick.answerHealthWith(503);

    assertThat(api.register("unproven", sick, CHECK).json().path("health").asString())
        .isEqualTo("PENDING");
    api.settle();
    stack.gateway.fresh("/unproven/").expect(503);
  }
}
