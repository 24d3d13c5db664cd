package dev.rollcall.core.history;

import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Stamps a write. Its actor travels in Reactor's context, so that no way of writing can forget it.
 */
public final class Stamps {
  private record Actor(String name) {}

  private final Clock clock;

  public Stamps(Clock clock) {
    this.clock = clock;
  }

  /** The context for every write that a request leads to. */
  public static Context actingAs(String actor) {
    return Context.of(Actor.class, new Actor(actor));
  }

  public Mono<Stamp> next() {
    return Mono.deferContextual(
        context ->
            Mono.just(by(context.<Actor>getOrEmpty(Actor.class).map(Actor::name).orElse(null))));
  }

  public Stamp by(@Nullable String actor) {
    return new Stamp(Instant.ofEpochMilli(clock.millis()), actor);
  }
}
