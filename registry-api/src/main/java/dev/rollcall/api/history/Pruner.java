package dev.rollcall.api.history;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.history.Retention;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.mirror.History;
import dev.rollcall.core.writer.Journal;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/** Removes the events that the bounds leave no room for. No write waits for it. */
@Component
@EnableConfigurationProperties(Retention.class)
final class Pruner implements Looping {
  private static final Duration INTERVAL = ofSeconds(2);

  private final Catalog catalog;
  private final History history;
  private final Journal journal;
  private final Retention retention;
  private final Clock clock;

  Pruner(Catalog catalog, History history, Journal journal, Retention retention, Clock clock) {
    this.catalog = catalog;
    this.history = history;
    this.journal = journal;
    this.retention = retention;
    this.clock = clock;
  }

  @Override
  public List<Loop> loops() {
    return List.of(new Loop("Pruning the history", this::round));
  }

  private Duration round() {
    if (catalog.isCurrent()) {

      journal.remove(retention.surplus(history.entries(), clock.instant())).block();
    }
    return INTERVAL;
  }
}
