package dev.rollcall.controller.guard;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Leases;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import org.springframework.stereotype.Component;

/**
 * Gives a witness to each instance that release 0.1.0 registered. Without one its expiry cannot be
 * told from a delete, so it could never be written back.
 */
@Component
final class Witnesses {
  Witnesses(Leases leases, Leadership leadership, Supervisor supervisor) {
    supervisor.supervise(
        new Loop(
            "Adding witnesses",
            leadership.only(
                () -> {
                  leases.addWitnesses().take(ofSeconds(10)).blockLast();
                  return ofSeconds(1);
                })));
  }
}
