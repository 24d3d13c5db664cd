package dev.rollcall.api.instances;

import static java.util.Objects.requireNonNull;

import dev.rollcall.core.lease.Heartbeats;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.util.List;
import org.springframework.stereotype.Component;

/** Posts the heartbeats that this replica hears, and says goodbye once it hears no more. */
@Component
final class HeartbeatPoster implements Looping, AutoCloseable {
  private final Heartbeats heartbeats;

  HeartbeatPoster(Heartbeats heartbeats) {
    this.heartbeats = heartbeats;
  }

  @Override
  public List<Loop> loops() {
    return List.of(
        new Loop("Posting heartbeats", () -> requireNonNull(heartbeats.round().block())));
  }

  @Override
  public void close() {
    heartbeats.sayGoodbye().block();
  }
}
