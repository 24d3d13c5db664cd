package dev.rollcall.core.writer;

import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.history.MaintenanceEvents;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Keeps one key for each maintenance entry. Changes take turns on one more key, so that two which
 * are each safe alone cannot together empty a service or pass a limit. A check refuses by throwing.
 * It sees every earlier change to an entry, and can run more than once.
 */
public final class MaintenanceWriter {
  private static final Logger log = LoggerFactory.getLogger(MaintenanceWriter.class);

  /**
   * A snapshot with every change to an entry, and the condition that there has been no further one.
   */
  private record Turn(Snapshot snapshot, Txn.Condition stillMine) {
    @Nullable Maintenance entry(String name) {
      return snapshot.maintenance().byName().get(name);
    }
  }

  private record Edit(
      Snapshot madeOn,
      @Nullable Maintenance before,
      @Nullable Maintenance after,
      @Nullable String actor) {}

  private final Store store;
  private final Mirror mirror;
  private final Stamps stamps;
  private final Journal journal;

  public MaintenanceWriter(Store store, Mirror mirror, Stamps stamps, Journal journal) {
    this.store = store;
    this.mirror = mirror;
    this.stamps = stamps;
    this.journal = journal;
  }

  /** Stores an entry, and tells whether its name is new. */
  public Mono<Boolean> put(Maintenance entry, Consumer<Snapshot> check) {
    return inTurn(
            turn -> {
              check.accept(turn.snapshot());
              return commit(turn, write(entry), Txn.put(Keys.MAINTENANCE_TURN, ""))
                  .map(
                      done ->
                          new Edit(
                              turn.snapshot(), turn.entry(entry.name()), entry, entry.actor()));
            })
        .map(edit -> edit.before() == null);
  }

  /**
   * Removes an entry, if there is one. The check gives the actor, which can depend on the entry.
   */
  public Mono<Void> lift(String name, Function<Maintenance, Optional<String>> check) {
    Txn.Operation delete = Txn.delete(Keys.maintenance(name));
    return inTurn(
            turn -> {
              Maintenance stored = turn.entry(name);
              if (stored == null) {
                return Mono.just(new Edit(turn.snapshot(), null, null, null));
              }
              Edit edit = new Edit(turn.snapshot(), stored, null, check.apply(stored).orElse(null));

              return commit(turn, delete, Txn.put(Keys.MAINTENANCE_TURN, ""))
                  .onErrorResume(StoreException::isFull, full -> commit(turn, delete))
                  .map(done -> edit);
            })
        .then();
  }

  /** Runs a write, and again for as long as it gives nothing, which means that it lost its turn. */
  private Mono<Edit> inTurn(Function<Turn, Mono<Edit>> write) {
    return store
        .inTime(takeTurn().flatMap(write).repeatWhenEmpty(tries -> tries))
        .delayUntil(this::tell);
  }

  private Mono<Turn> takeTurn() {
    return mirror
        .refresh()
        .map(fresh -> mirror.state().key(Keys.MAINTENANCE_TURN).map(KeyValue::revision).orElse(0L))
        .flatMap(
            last ->
                shown(last)
                    .map(
                        snapshot ->
                            new Turn(snapshot, Txn.writtenAt(Keys.MAINTENANCE_TURN, last))));
  }

  private Mono<Snapshot> commit(Turn turn, Txn.Operation... operations) {
    return store
        .commit(Txn.of(operations).onlyIf(mirror.fence()).onlyIf(turn.stillMine()))
        .flatMap(this::shown);
  }

  /** What follows goes through every instance, so it must leave the mirror's thread. */
  private Mono<Snapshot> shown(long revision) {
    return mirror.reach(revision).publishOn(Schedulers.boundedElastic());
  }

  /**
   * An entry can cover more instances than one transaction takes events, so these come after it.
   */
  private Mono<Void> tell(Edit edit) {
    return journal
        .add(
            MaintenanceEvents.between(
                edit.before(), edit.after(), edit.madeOn().services(), stamps.by(edit.actor())))
        .doOnError(
            failure ->
                log.warn("The history lacks a change of maintenance: {}", failure.getMessage()))
        .onErrorComplete();
  }

  private static Txn.Operation write(Maintenance entry) {
    return Txn.put(Keys.maintenance(entry.name()), Values.encode(entry));
  }
}
