package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Scale;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Stack;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class RollingDeployTest {
  private final Stack stack = Stack.shared();

  @Test
  void replacingEveryInstanceFailsNoRequestThroughNginxOrSpringsLoadBalancerOnBoot3Or4() {
    stack.gateway.assumeLosslessReloads();
    int count = Scale.of(2, 3);
    Deque<Server> instances = new ArrayDeque<>();
    try (Server caller =
            Server.start("examples/quote-service", "--rollcall.url=" + stack.api.url());
        Server onBoot3 =
            Server.start(
                "test-peers/boot3-app",
                "--rollcall.url=" + stack.api.url(),
                "--spring.application.name=quote-service")) {
      Stream.generate(this::demo).limit(count).forEach(instances::add);
      eventually(() -> assertThat(stack.gateway.servedBy("/policy-service/")).hasSize(count));
      eventually(() -> assertThat(stack.api.ids("quote-service")).hasSize(2));
      stack.api.settle();
      eventually(() -> stack.gateway.fresh("/quote-service/").expect(200));

      try (Load nginx = new Load(stack.gateway.url() + "/policy-service/");
          Load balanced = new Load(stack.gateway.url() + "/quote-service/")) {
        for (int replaced = 0; replaced < count * Scale.of(1, 3); replaced++) {
          Server next = demo();
          instances.add(next);
          eventually(() -> next.api().get("/ready").expect(200));
          Child old = instances.remove().process();
          old.stop();
          assertThat(old.log())
              .containsSubsequence("Deregistered and drained", "Commencing graceful shutdown");
        }
        onBoot3.process().stop();
        assertThat(onBoot3.process().log())
            .containsSubsequence(
                "(v3.", "Deregistered and drained", "Commencing graceful shutdown");
        nginx.assertNoFailure();
        balanced.assertNoFailure();
      }
      caller.process().stop();
      assertThat(caller.process().log())
          .containsSubsequence("Deregistered and drained", "Commencing graceful shutdown");
    } finally {
      instances.forEach(Server::close);
    }
  }

  private Server demo() {
    return Server.start("examples/policy-service", "--rollcall.url=" + stack.api.url());
  }
}
