package dev.rollcall.core.mirror;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.Epochs;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.Txn;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Begins a new epoch in a store that is new, wiped or restored. Every process bids with how recent
 * its memory is, and the highest bidder writes that memory back. No mirror lists the store
 * meanwhile, so none ever shows it without the instances.
 */
final class Recovery {
  private static final Logger log = LoggerFactory.getLogger(Recovery.class);

  /** Long enough for every process that is waiting for the store to notice that it is back. */
  private static final Duration BIDDING_TIME = ofMillis(1500);

  /** If the winner dies, or needs longer than this, the bidding starts over. */
  private static final Duration BID_TTL = ofSeconds(10);

  /** So that the largest records fit in a request. */
  private static final int BATCH_BYTES = 1 << 20;

  private final Store store;
  private final SteadyClock clock;
  private final MirrorState state;
  private final String name;
  private Instant biddingEnds = Instant.MAX;

  Recovery(String name, Store store, SteadyClock clock, MirrorState state) {
    this.name = name;
    this.store = store;
    this.clock = clock;
    this.state = state;
  }

  /**
   * Tells whether the store can be listed, and if not, takes the next step towards that.
   *
   * @param memory where this process's mirror stood
   */
  Mono<Boolean> isComplete(Head memory, Head found) {
    boolean needsNothing =
        !found.epoch().isEmpty()
            && (memory.equals(Head.NONE)
                || found.continues(memory)
                || Epochs.recoveries(found.epoch()) > Epochs.recoveries(memory.epoch()));
    return store
        .get(Keys.RECOVERY)
        .map(Store.Page::first)
        .flatMap(
            top ->
                needsNothing
                    ? Mono.just(top.isEmpty())
                    : compete(memory, found, top).thenReturn(false));
  }

  private Mono<?> compete(Head memory, Head found, Optional<KeyValue> top) {
    // Bids compare as texts. The name breaks a tie.
    String bid =
        "%09d %019d %s"
            .formatted(Epochs.recoveries(memory.epoch()), memory.revision().number(), name);
    List<Txn.Condition> unchanged =
        List.of(
            Txn.writtenAt(Keys.RECOVERY, top.map(KeyValue::revision).orElse(0L)),
            Txn.writtenAt(Keys.EPOCH, found.epochWrittenAt()));
    int rank = bid.compareTo(top.map(KeyValue::text).orElse(""));
    if (rank > 0) {
      biddingEnds = clock.instant().plus(BIDDING_TIME);
      return store
          .grant(BID_TTL)
          .map(lease -> new Txn.Operation(Keys.RECOVERY, ByteString.copyFromUtf8(bid), lease))
          .flatMap(put -> store.commit(Txn.of(put).onlyIf(unchanged)));
    }
    return rank == 0 && clock.instant().isAfter(biddingEnds)
        ? writeBack(memory, found, unchanged)
        : Mono.empty();
  }

  private Mono<?> writeBack(Head memory, Head found, List<Txn.Condition> unchanged) {
    if (memory.equals(Head.NONE)) {
      return begin(name, unchanged);
    }
    log.warn("etcd was wiped or restored; writing back {} instances", state.rows().size());
    // A process with no memory began this epoch, so what was written since is newer than this one's
    // memory.
    boolean begunAnew =
        !found.epoch().isEmpty()
            && !Epochs.origin(found.epoch()).equals(Epochs.origin(memory.epoch()));
    long newerAfter = begunAnew ? found.epochWrittenAt() : Long.MAX_VALUE;
    return store
        .list(Keys.CATALOG, found.revision().number())
        .filter(stored -> MirrorState.isLasting(stored.key()))
        .collectList()
        .flatMapIterable(stored -> batches(differences(stored, newerAfter)))
        .concatMap(batch -> store.commit(new Txn(unchanged, batch)).hasElement())
        .all(committed -> committed)
        .filter(all -> all)
        .flatMap(all -> begin(Epochs.next(memory.epoch()), unchanged));
  }

  private Mono<?> begin(String epoch, List<Txn.Condition> unchanged) {
    return store.commit(
        Txn.of(Txn.put(Keys.EPOCH, epoch), Txn.delete(Keys.RECOVERY)).onlyIf(unchanged));
  }

  /** What makes the store equal to memory. A key that is newer only gets its override back. */
  private List<Txn.Operation> differences(List<KeyValue> stored, long newerAfter) {
    Map<String, ByteString> wanted = state.lasting();
    List<Txn.Operation> operations = new ArrayList<>();
    for (KeyValue each : stored) {
      if (each.revision() > newerAfter) {
        wanted.computeIfPresent(
            each.key(), (key, old) -> withOldOverride(each).map(Values::encode).orElse(null));
      } else if (!wanted.containsKey(each.key())) {
        operations.add(Txn.delete(each.key()));
      } else if (each.lease() == 0) {
        wanted.remove(each.key(), each.value());
      }
    }
    wanted.forEach((key, value) -> operations.add(Txn.put(key, value)));
    return operations;
  }

  private Optional<Instance> withOldOverride(KeyValue stored) {
    return Optional.of(stored)
        .filter(each -> each.key().startsWith(Keys.INSTANCES))
        .flatMap(each -> each.decode(Row::decode).map(Row::instance))
        .filter(newer -> newer.override() == null)
        .flatMap(
            newer ->
                state
                    .row(newer.key())
                    .map(old -> old.instance().override())
                    .map(newer::withOverride));
  }

  private static List<List<Txn.Operation>> batches(List<Txn.Operation> operations) {
    List<List<Txn.Operation>> batches = new ArrayList<>();
    List<Txn.Operation> batch = new ArrayList<>();
    int bytes = 0;
    for (Txn.Operation each : operations) {
      int size = requireNonNullElse(each.value(), ByteString.EMPTY).size();
      if (batch.size() == Store.MAX_OPERATIONS || bytes + size > BATCH_BYTES) {
        batches.add(batch);
        batch = new ArrayList<>();
        bytes = 0;
      }
      batch.add(each);
      bytes += size;
    }
    batches.add(batch);
    return batches;
  }
}
