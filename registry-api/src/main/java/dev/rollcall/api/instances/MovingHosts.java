package dev.rollcall.api.instances;

import dev.rollcall.core.admission.HostNames;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Follows the host names of instances that register themselves. Every replica does, to no harm. */
@Component
final class MovingHosts implements Looping {
  private final HostNames names;
  private final Loop loop = new Loop("Following host names", this::round);

  MovingHosts(HostNames names) {
    this.names = names;
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private Duration round() {
    return names.follow(instance -> instance.owner().isEmpty(), loop::noteProgress);
  }
}
