package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rollcall.client.Instance;
import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Registration;
import dev.rollcall.client.Rollcall;
import dev.rollcall.client.Status;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import java.util.Map;
import java.util.stream.IntStream;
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
  void followsMoreServicesThanAUrlCanName() {
    try (Rollcall client = Rollcall.builder().url(stack.api.url()).build()) {
      IntStream.range(0, 30)
          .forEach(number -> assertThat(client.instances("x".repeat(200) + number)).isEmpty());
      assertThat(client.instances("one-of-many")).isEmpty();

      stack.api.register("one-of-many", "a", 80);
      eventually(() -> assertThat(client.instances("one-of-many")).hasSize(1));
    }
  }

  private static InstanceSpec.Builder spec(String service) {
    return InstanceSpec.builder(service, "127.0.0.1", 80);
  }
}
