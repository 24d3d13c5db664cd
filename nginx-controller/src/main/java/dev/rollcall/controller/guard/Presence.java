package dev.rollcall.controller.guard;

import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.platform.Identity;
import dev.rollcall.core.catalog.ControllerRecords;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import org.springframework.stereotype.Component;

/** Keeps this controller listed in etcd, so that the registry can tell when none runs or leads. */
@Component
final class Presence {

  Presence(
      ControllerRecords records, Identity identity, Leadership leadership, Supervisor supervisor) {
    supervisor.supervise(
        new Loop(
            "Announcing this controller",
            () -> {
              records
                  .announce(
                      identity.name(),
                      leadership.isLeader() ? Controllers.Role.LEADER : Controllers.Role.STANDBY)
                  .block();
              return ofSeconds(1);
            }));
  }
}
