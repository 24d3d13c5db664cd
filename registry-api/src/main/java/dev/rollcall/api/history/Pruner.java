package dev.rollcall.api.history;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.history.History;
import dev.rollcall.core.history.Journal;
import dev.rollcall.core.history.Retention;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import java.time.Clock;
import java.time.Duration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/** Removes the events that the bounds leave no room for. No write waits for it. */
@Component
@EnableConfigurationProperties(Retention.class)
final class Pruner {
  private static final Duration INTERVAL = ofSeconds(2);

  private final Catalog catalog;
  private final History history;
  private final Journal journal;
  private final Retention retention;
  private final Clock clock;

  Pruner(
      Catalog catalog,
      History history,
      Journal journal,
      Retention retention,
      Clock clock,
      Supervisor supervisor) {
    this.catalog = catalog;
    this.history = history;
    this.journal = journal;
    this.retention = retention;
    this.clock = clock;
    supervisor.supervise(new Loop("Pruning the history", this::round));
  }

  private Duration round() {
    if (catalog.isLoaded() && !catalog.snapshot().isDisconnected()) {
      history.catchUp().block();
      journal.remove(retention.surplus(history.entries(), clock.instant())).block();
    }
    return INTERVAL;
  }
}
