package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.MaintenanceStore;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Journal;
import dev.rollcall.core.history.MaintenanceEvents;
import dev.rollcall.core.history.Stamps;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.PutOption;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Keeps one key for each maintenance entry. Changes take turns on one more key, so that two which
 * are each safe alone cannot together empty a service or pass a limit.
 */
final class EtcdMaintenance implements MaintenanceStore {
  private static final Logger log = LoggerFactory.getLogger(EtcdMaintenance.class);
  private static final int CARRIED_AT_ONCE = 32;

  /**
   * A snapshot with every change to an entry, and the condition that there has been no further one.
   */
  private record Turn(Snapshot snapshot, Cmp stillMine) {
    @Nullable Maintenance entry(String name) {
      return snapshot.maintenance().byName().get(name);
    }
  }

  private record Edit(
      Snapshot madeOn,
      @Nullable Maintenance before,
      @Nullable Maintenance after,
      @Nullable String actor) {}

  private final Etcd etcd;
  private final Mirror mirror;
  private final Stamps stamps;
  private final Journal journal;

  EtcdMaintenance(Etcd etcd, Mirror mirror, Stamps stamps, Journal journal) {
    this.etcd = etcd;
    this.mirror = mirror;
    this.stamps = stamps;
    this.journal = journal;
  }

  /**
   * Writes entries that a mirror remembers into a new epoch. Once one has been lifted there,
   * another mirror has done this, and a late one must not bring the lifted entry back.
   */
  static Mono<Void> carryOver(Etcd etcd, Maintenances entries, String epoch) {
    Cmp lifted = new Cmp(Keys.MAINTENANCE_LIFTED, Cmp.Op.EQUAL, CmpTarget.value(Keys.bytes(epoch)));
    return Flux.fromIterable(entries.all())
        .map(entry -> Txns.when(Txns.absent(Keys.maintenance(entry.name())), store(entry)))
        .flatMap(
            write ->
                etcd.call(client -> client.getKVClient().txn().If(lifted).Else(write).commit()),
            CARRIED_AT_ONCE)
        .then()
        .doOnError(Etcd::isFull, full -> log.error("etcd is full, so maintenance entries are lost"))
        .onErrorComplete(Etcd::isFull);
  }

  @Override
  public Mono<Boolean> put(Maintenance entry, Consumer<Snapshot> check) {
    return inTurn(
            turn -> {
              check.accept(turn.snapshot());
              return commit(turn, store(entry), Txns.put(Keys.MAINTENANCE_TURN, ""))
                  .map(
                      done ->
                          new Edit(
                              turn.snapshot(), turn.entry(entry.name()), entry, entry.actor()));
            })
        .map(edit -> edit.before() == null);
  }

  @Override
  public Mono<Void> lift(String name, Function<Maintenance, Optional<String>> check) {
    Op delete = Op.delete(Keys.maintenance(name), DeleteOption.DEFAULT);
    return inTurn(
            turn -> {
              Maintenance stored = turn.entry(name);
              if (stored == null) {
                return Mono.just(new Edit(turn.snapshot(), null, null, null));
              }
              Edit edit = new Edit(turn.snapshot(), stored, null, check.apply(stored).orElse(null));
              Op lifted = Txns.put(Keys.MAINTENANCE_LIFTED, turn.snapshot().revision().epoch());
              return commit(turn, delete, lifted, Txns.put(Keys.MAINTENANCE_TURN, ""))
                  .onErrorResume(Etcd::isFull, full -> commit(turn, delete))
                  .map(done -> edit);
            })
        .then();
  }

  /** Runs a write, and again for as long as it gives nothing, which means that it lost its turn. */
  private Mono<Edit> inTurn(Function<Turn, Mono<Edit>> write) {
    return Etcd.inTime(takeTurn().flatMap(write).repeatWhenEmpty(tries -> tries))
        .delayUntil(this::tell);
  }

  private Mono<Turn> takeTurn() {
    return etcd.call(client -> client.getKVClient().get(Keys.MAINTENANCE_TURN))
        .map(found -> found.getKvs().isEmpty() ? 0 : found.getKvs().get(0).getModRevision())
        .flatMap(
            last ->
                shown(last)
                    .map(
                        snapshot ->
                            new Turn(snapshot, Txns.lastWritten(Keys.MAINTENANCE_TURN, last))));
  }

  private Mono<Snapshot> commit(Turn turn, Op... operations) {
    return etcd.call(
            client -> client.getKVClient().txn().If(turn.stillMine()).Then(operations).commit())
        .filter(TxnResponse::isSucceeded)
        .flatMap(answer -> shown(answer.getHeader().getRevision()));
  }

  /** What follows goes through every instance, so it must leave the mirror's thread. */
  private Mono<Snapshot> shown(long revision) {
    return mirror.showing(revision).publishOn(Schedulers.boundedElastic());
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

  private static Op store(Maintenance entry) {
    return Op.put(Keys.maintenance(entry.name()), Values.encode(entry), PutOption.DEFAULT);
  }
}
