package dev.rollcall.controller.declared;

import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.admission.HostNames;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Follows the host names of this installation's declared instances. */
@Component
final class MovingHosts implements Looping {
  private final HostNames names;
  private final Installation installation;
  private final Loop loop;

  MovingHosts(HostNames names, Installation installation, Leadership leadership) {
    this.names = names;
    this.installation = installation;
    this.loop = new Loop("Following host names", leadership.only(this::round));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private Duration round() {
    String name = installation.name();
    return names.follow(instance -> instance.isDeclaredBy(name), loop::noteProgress);
  }
}
