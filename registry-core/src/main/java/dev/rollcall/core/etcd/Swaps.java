package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.InstanceKey;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Op;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/**
 * Sends compare-and-swap writes to etcd. A lone write goes at once; those that arrive meanwhile
 * share the next transaction, and so one raft entry and one watch message. Each still succeeds or
 * conflicts by itself.
 */
final class Swaps {
  /** etcd takes 128 operations and 1.5 MiB in a transaction. */
  private static final int MAX_BATCH = 64;

  private static final int MAX_BATCH_BYTES = 1 << 20;

  private record Pending(Swap swap, CompletableFuture<OptionalLong> outcome) {}

  private final Client client;
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private boolean sending;

  Swaps(Client client) {
    this.client = client;
  }

  /**
   * Gives the new revision, or none if a condition failed. Cancelling withdraws a write that has
   * not been sent.
   */
  CompletableFuture<OptionalLong> submit(Swap swap) {
    Pending pending = new Pending(swap, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(pending);
      if (sending) {
        return pending.outcome();
      }
      sending = true;
    }
    sendWaiting();
    return pending.outcome();
  }

  private void sendWaiting() {
    List<Pending> batch = takeBatch();
    if (!batch.isEmpty()) {
      send(batch).doFinally(signal -> sendWaiting()).subscribe();
    }
  }

  private synchronized List<Pending> takeBatch() {
    // A transaction may not write a key twice.
    Map<InstanceKey, Pending> batch = new LinkedHashMap<>();
    int bytes = 0;
    for (var each = waiting.iterator();
        each.hasNext() && batch.size() < MAX_BATCH && bytes < MAX_BATCH_BYTES; ) {
      Pending next = each.next();
      if (next.outcome().isDone() || batch.putIfAbsent(next.swap().key(), next) == null) {
        bytes += next.swap().bytes();
        each.remove();
      }
    }
    sending = !batch.isEmpty();
    return List.copyOf(batch.values());
  }

  private Mono<Void> send(List<Pending> batch) {
    return Mono.fromFuture(
            () ->
                client
                    .getKVClient()
                    .txn()
                    .Then(batch.stream().map(Pending::swap).map(Swap::toOp).toArray(Op[]::new))
                    .commit())
        .doOnNext(
            answer -> {
              List<TxnResponse> results = answer.getTxnResponses();
              for (int index = 0; index < batch.size(); index++) {
                batch
                    .get(index)
                    .outcome()
                    .complete(
                        results.get(index).isSucceeded()
                            ? OptionalLong.of(answer.getHeader().getRevision())
                            : OptionalLong.empty());
              }
            })
        .then()
        .onErrorResume(
            failure -> {
              // One ended lease fails the whole transaction. That is reported to each writer as a
              // conflict, so that it reads its key and tries again.
              batch.forEach(
                  swap -> {
                    if (Etcd.isLeaseGone(failure)) {
                      swap.outcome().complete(OptionalLong.empty());
                    } else {
                      swap.outcome().completeExceptionally(failure);
                    }
                  });
              return Mono.empty();
            });
  }
}
