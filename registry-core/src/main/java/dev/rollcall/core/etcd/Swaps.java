package dev.rollcall.core.etcd;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.PutOption;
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

  private record Swap(
      ByteSequence key,
      long expected,
      ByteSequence value,
      long lease,
      CompletableFuture<OptionalLong> outcome) {
    Op toOp() {
      return Op.txn(
          new Cmp[] {new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(expected))},
          new Op[] {Op.put(key, value, PutOption.builder().withLeaseId(lease).build())},
          new Op[0]);
    }
  }

  private final Client client;
  private final Deque<Swap> waiting = new ArrayDeque<>();
  private boolean sending;

  Swaps(Client client) {
    this.client = client;
  }

  /**
   * Writes a key if its revision is the one expected, and gives the new revision if it was.
   * Cancelling withdraws a write that has not been sent.
   */
  CompletableFuture<OptionalLong> swap(
      ByteSequence key, long expected, ByteSequence value, long lease) {
    Swap swap = new Swap(key, expected, value, lease, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(swap);
      if (sending) {
        return swap.outcome();
      }
      sending = true;
    }
    sendWaiting();
    return swap.outcome();
  }

  private void sendWaiting() {
    List<Swap> batch = takeBatch();
    if (!batch.isEmpty()) {
      send(batch).doFinally(signal -> sendWaiting()).subscribe();
    }
  }

  private synchronized List<Swap> takeBatch() {
    // A transaction may not write a key twice.
    Map<ByteSequence, Swap> batch = new LinkedHashMap<>();
    int bytes = 0;
    for (var each = waiting.iterator();
        each.hasNext() && batch.size() < MAX_BATCH && bytes < MAX_BATCH_BYTES; ) {
      Swap swap = each.next();
      if (swap.outcome().isDone() || batch.putIfAbsent(swap.key(), swap) == null) {
        bytes += swap.value().size();
        each.remove();
      }
    }
    sending = !batch.isEmpty();
    return List.copyOf(batch.values());
  }

  private Mono<Void> send(List<Swap> batch) {
    return Mono.fromFuture(
            () ->
                client
                    .getKVClient()
                    .txn()
                    .Then(batch.stream().map(Swap::toOp).toArray(Op[]::new))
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
