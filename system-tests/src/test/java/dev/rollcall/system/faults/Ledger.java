package dev.rollcall.system.faults;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Sets;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Registers and deletes instances that need no heartbeats, and remembers what was acknowledged. */
final class Ledger implements AutoCloseable {
  private static final String SERVICE = "ledger";

  private final List<Api> apis;
  private final Backend backend = new Backend(SERVICE);
  private final Set<String> stored = ConcurrentHashMap.newKeySet();
  private final Set<String> deleted = ConcurrentHashMap.newKeySet();

  /** Those still to be deleted, such as any whose registration was not acknowledged. */
  private final Set<String> unsure = ConcurrentHashMap.newKeySet();

  private final Sinks.Empty<Void> stopping = Sinks.empty();
  private final CompletableFuture<?> running;

  Ledger(List<Api> apis) {
    this.apis = apis;
    running =
        Flux.interval(ofMillis(500))
            .takeUntilOther(stopping.asMono())
            .onBackpressureDrop()
            .flatMap(
                number ->
                    Mono.fromRunnable(() -> write(number)).subscribeOn(Schedulers.boundedElastic()),
                8)
            .then()
            .toFuture();
  }

  /** Stops writing, and deletes what is left to delete. */
  void finish() {
    stopping.tryEmitEmpty();
    running.join();
    eventually(() -> assertThat(deleteUnsure(apis.get(0))).isTrue());
  }

  void assertNothingLostOrBroughtBack() {
    for (Api api : apis) {
      Set<String> listed = Set.copyOf(api.ids(SERVICE));
      assertThat(Sets.difference(stored, listed)).as("acknowledged, and lost").isEmpty();
      assertThat(Sets.intersection(deleted, listed)).as("deleted, and listed").isEmpty();
    }
  }

  int acknowledged() {
    return stored.size() + deleted.size();
  }

  @Override
  public void close() {
    running.cancel(true);
    backend.close();
  }

  private void write(long number) {
    Api api = apis.get((int) (number % 2));
    String id = "entry" + number;

    if (catchThrowable(() -> api.register(SERVICE, id, backend.port())) != null) {
      unsure.add(id);
    } else if (number % 3 != 0) {
      stored.add(id);
    } else {
      unsure.add(id);
      deleteUnsure(api);
    }
  }

  /** Tells whether all have been deleted. */
  private boolean deleteUnsure(Api api) {
    for (String id : List.copyOf(unsure)) {
      if (catchThrowable(() -> api.delete(Api.path(SERVICE, id)).expect(204)) != null) {
        return false;
      }
      unsure.remove(id);
      deleted.add(id);
    }
    return true;
  }
}
