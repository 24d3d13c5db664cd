package dev.rollcall.controller.guard;

import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.platform.Identity;
import dev.rollcall.core.catalog.ControllerRecords;
import dev.rollcall.core.work.Worker;
import jakarta.annotation.PostConstruct;
import org.springframework.stereotype.Component;

/** Keeps this controller listed in etcd, so that the registry can tell when none is running. */
@Component
final class Presence implements AutoCloseable {
  private final Worker worker;

  Presence(ControllerRecords records, Identity identity) {
    this.worker =
        new Worker(
            "Announcing this controller",
            () -> {
              records.announce(identity.name()).block();
              return ofSeconds(1);
            });
  }

  @PostConstruct
  void start() {
    worker.start();
  }

  @Override
  public void close() {
    worker.close();
  }
}
