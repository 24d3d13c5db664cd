package dev.rollcall.core.reaper;

import com.google.common.collect.Lists;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredEvent;
import dev.rollcall.core.history.InstanceEvents;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.lease.Lease;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.lease.Leases;
import dev.rollcall.core.lease.Outage;
import dev.rollcall.core.mirror.Mirror;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Deletes the instances that the {@link Rule} has given up, unless one has been heard since. A
 * replica writes the pulse key with each post of its heartbeats, so a delete requires that key
 * unchanged: a post that this process has not read fails it.
 */
final class Deleter {
  /** Each has its event in the same transaction. */
  private static final int DELETES_AT_ONCE = Store.MAX_OPERATIONS / 2;

  /** The next post fails those not yet sent, and has to wait behind those that are. */
  private static final int TRANSACTIONS_AT_ONCE = 8;

  /** In a large fleet, posts come more often than the rule can run again. */
  private static final int RETRIES = 3;

  private final Store store;
  private final Mirror mirror;
  private final Leases leases;
  private final Stamps stamps;

  Deleter(Store store, Mirror mirror, Leases leases, Stamps stamps) {
    this.store = store;
    this.mirror = mirror;
    this.leases = leases;
    this.stamps = stamps;
  }

  /** It may leave some to the next round. Takes the outage and the marks that the rule went by. */
  Mono<Void> delete(
      List<Lease> decided, Outage outage, Map<Long, Kept> marks, List<Txn.Condition> fence) {
    // A retry can run on the mirror's thread, so only one transaction's worth gets any.
    int retries = decided.size() <= DELETES_AT_ONCE ? RETRIES : 0;
    Mono<Boolean> once = Mono.defer(() -> attempt(leases.recheck(decided), outage, marks, fence));
    return once.concatWith(Flux.range(0, retries).concatMap(retry -> mirror.refresh().then(once)))
        .any(settled -> settled)
        .then();
  }

  /** Gives false at the first conflict, and true if there was none or nothing to delete. */
  private Mono<Boolean> attempt(
      LeaseTable.View fresh, Outage outage, Map<Long, Kept> marks, List<Txn.Condition> fence) {
    if (fresh.leases().isEmpty() || !fresh.outage().equals(outage)) {
      return Mono.just(true);
    }
    Txn.Condition allRead = Txn.notWrittenAfter(Keys.PULSE, fresh.revision().number());
    return Flux.fromIterable(Lists.partition(fresh.leases(), DELETES_AT_ONCE))
        .flatMap(
            part ->
                store
                    .commit(
                        new Txn(fence, operations(part, marks))
                            .onlyIf(allRead)
                            .onlyIf(Lists.transform(part, each -> each.row().unchanged())))
                    .hasElement(),
            TRANSACTIONS_AT_ONCE)
        .all(committed -> committed);
  }

  private List<Txn.Operation> operations(List<Lease> expired, Map<Long, Kept> marks) {
    List<Txn.Operation> operations = new ArrayList<>();
    for (Lease lease : expired) {
      operations.add(Txn.delete(Keys.instance(lease.instance().key())));
      operations.add(
          StoredEvent.put(
              InstanceEvents.expired(
                  lease.instance().withKept(marks.get(lease.hash())), stamps.by(null))));
    }
    return operations;
  }
}
