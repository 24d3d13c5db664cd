package dev.rollcall.core.store;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A key-value store with etcd's semantics. Every failure is a {@link StoreException}. */
public interface Store {
  Duration DEADLINE = ofMillis(2500);

  /** For a read of the newest revision. */
  long NEWEST = 0;

  /** The most operations, and the most conditions, that etcd takes in a transaction. */
  int MAX_OPERATIONS = 128;

  /**
   * Some keys, in order.
   *
   * @param revision the store's newest, whichever one the keys were read at
   */
  record Page(long revision, List<KeyValue> keys, boolean more) {
    public Optional<KeyValue> first() {
      return keys.stream().findFirst();
    }
  }

  /** Reads the first page of the keys from one, and up to but without another. */
  Mono<Page> range(String from, String to, long revision);

  /** Gives the store's revision afterwards, or nothing if a condition failed. */
  Mono<Long> commit(Txn txn);

  /** As {@link #commit}, but a write of one record may wait to share a request with others. */
  default Mono<Long> commitInBatch(Txn txn) {
    return commit(txn);
  }

  /** The changes after a revision, in order. It fails at the first break, and never resumes. */
  Flux<List<KeyValue>> watch(String prefix, long after);

  /** Makes an etcd lease. The keys that are put on it end with it. */
  Mono<Long> grant(Duration ttl);

  /** Tells whether the lease still exists. */
  Mono<Boolean> renew(long lease);

  Mono<Void> revoke(long lease);

  /** Frees the space of what was overwritten or deleted before a revision. */
  Mono<Void> compact(long revision);

  /** Moves to a new connection, and to the next member if there are several. */
  void reconnect();

  /** Bounds a whole operation, which may be several calls. */
  <T> Mono<T> within(Duration deadline, Mono<T> operation);

  default <T> Mono<T> inTime(Mono<T> operation) {
    return within(DEADLINE, operation);
  }

  default Mono<Page> get(String key) {
    return range(key, key + "\0", NEWEST);
  }

  /** Reads every key below a prefix that ends in a slash, a page at a time. */
  default Flux<KeyValue> list(String prefix, long revision) {
    String end = prefix.substring(0, prefix.length() - 1) + (char) ('/' + 1);
    return range(prefix, end, revision)
        .expand(
            page ->
                page.more()
                    ? range(page.keys().get(page.keys().size() - 1).key() + "\0", end, revision)
                    : Mono.empty())
        .concatMapIterable(Page::keys);
  }

  /** Commits any number of operations on different keys, in as many transactions as that takes. */
  default Mono<Void> commitAll(List<Txn.Operation> operations) {
    return Flux.fromIterable(Lists.partition(operations, MAX_OPERATIONS))
        .concatMap(part -> commit(new Txn(List.of(), part)))
        .then();
  }
}
