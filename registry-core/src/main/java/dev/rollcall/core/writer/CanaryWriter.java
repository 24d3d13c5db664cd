package dev.rollcall.core.writer;

import dev.rollcall.core.bulletin.TrialProgress;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredCanary;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** Keeps one key for each service with a canary. A new reason goes to the history with it. */
public final class CanaryWriter {
  private final Store store;
  private final Mirror mirror;
  private final Stamps stamps;

  public CanaryWriter(Store store, Mirror mirror, Stamps stamps) {
    this.store = store;
    this.mirror = mirror;
    this.stamps = stamps;
  }

  /**
   * Changes a service's canary, and is done once the mirror shows that.
   *
   * @param change takes and gives none for a service with no canary. It refuses by throwing, and
   *     runs again if another writer was first.
   */
  public Mono<Void> update(
      String service, BiFunction<Optional<Canary>, Stamp, Optional<Canary>> change) {
    return store.inTime(
        mirror
            .refresh()
            .then(stamps.next())
            .flatMap(stamp -> attempt(service, change, stamp))
            .repeatWhenEmpty(tries -> tries)
            .then());
  }

  /** Gives nothing if another writer was first. */
  private Mono<?> attempt(
      String service, BiFunction<Optional<Canary>, Stamp, Optional<Canary>> change, Stamp stamp) {
    String key = Keys.canary(service);
    Optional<KeyValue> stored = mirror.state().key(key);
    Optional<Canary> before =
        stored.flatMap(found -> found.decode(each -> StoredCanary.decode(each.value())));
    Optional<Canary> after = change.apply(before, stamp);
    if (after.equals(before)) {
      return Mono.just(after);
    }
    List<Txn.Operation> operations = new ArrayList<>();
    after.ifPresentOrElse(
        next -> operations.add(Txn.put(key, StoredCanary.encode(next))),
        () -> {
          operations.add(Txn.delete(key));
          operations.add(Txn.delete(Keys.bulletin(TrialProgress.TOPIC.name(), service)));
        });
    if (!after.map(Canary::since).equals(before.map(Canary::since))
        || !after.map(Canary::reason).equals(before.map(Canary::reason))) {
      String detail =
          after.map(Canary::reason).orElse("The canary is off, and every version gets its share.");
      operations.add(StoredEvent.put(stamp.event(Event.Kind.CANARY, service, "", detail)));
    }
    return store
        .commit(
            new Txn(mirror.fence(), operations)
                .onlyIf(Txn.writtenAt(key, stored.map(KeyValue::revision).orElse(0L))))
        .flatMap(mirror::reach);
  }
}
