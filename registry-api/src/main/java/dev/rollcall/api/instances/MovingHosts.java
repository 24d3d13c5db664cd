package dev.rollcall.api.instances;

import dev.rollcall.core.admission.HostNames;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Follows the host names of instances that register themselves. Every replica does, to no harm. */
@Component
final class MovingHosts {
  private final HostNames names;
  private final Supervisor supervisor;
  private final Loop loop = new Loop("Following host names", this::round);

  MovingHosts(HostNames names, Supervisor supervisor) {
    this.names = names;
    this.supervisor = supervisor;
  }

  @PostConstruct
  void start() {
    supervisor.supervise(loop);
  }

  private Duration round() {
    return names.follow(instance -> instance.owner().isEmpty(), loop::noteProgress);
  }
}
