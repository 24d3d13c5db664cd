package dev.rollcall.core.etcd;

import static java.util.Objects.requireNonNull;

import dev.rollcall.core.store.Txn;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Op;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Sends writes of single records to etcd. A lone write goes at once; those that arrive meanwhile
 * share the next transaction, and so one raft entry and one watch message. Each still succeeds or
 * conflicts by itself.
 */
final class Batcher {
  /** etcd takes 128 operations and 1.5 MiB in a transaction. */
  private static final int MAX_BATCH = 64;

  private static final int MAX_BATCH_BYTES = 1 << 20;

  private record Pending(Txn txn, CompletableFuture<@Nullable Long> revision) {}

  private final Client client;
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private boolean sending;

  Batcher(Client client) {
    this.client = client;
  }

  /**
   * Gives the new revision, or null if a condition failed. Cancelling withdraws a write that has
   * not been sent.
   *
   * @param txn its first operation writes the record, and the others write keys of its own
   */
  CompletableFuture<@Nullable Long> submit(Txn txn) {
    Pending pending = new Pending(txn, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(pending);
      if (sending) {
        return pending.revision();
      }
      sending = true;
    }
    sendWaiting();
    return pending.revision();
  }

  private void sendWaiting() {
    List<Pending> batch = takeBatch();
    if (!batch.isEmpty()) {
      Op[] nested =
          batch.stream()
              .map(
                  each ->
                      Op.txn(Wire.conditions(each.txn()), Wire.operations(each.txn()), new Op[0]))
              .toArray(Op[]::new);
      // The Else never runs. Without it, etcd before 3.5.33 and 3.6.14 would not check its quota.
      Op counted = Wire.operations(batch.get(0).txn())[0];
      Mono.fromFuture(() -> client.getKVClient().txn().Then(nested).Else(counted).commit())
          .doFinally(signal -> sendWaiting())
          .subscribe(
              answer -> complete(batch, answer),
              failure -> batch.forEach(each -> each.revision().completeExceptionally(failure)));
    }
  }

  private synchronized List<Pending> takeBatch() {
    // A transaction may not write a key twice.
    Map<String, Pending> batch = new LinkedHashMap<>();
    int bytes = 0;
    for (var each = waiting.iterator();
        each.hasNext() && batch.size() < MAX_BATCH && bytes < MAX_BATCH_BYTES; ) {
      Pending next = each.next();
      Txn.Operation put = next.txn().operations().get(0);
      if (next.revision().isDone() || batch.putIfAbsent(put.key(), next) == null) {
        bytes += requireNonNull(put.value()).size();
        each.remove();
      }
    }
    sending = !batch.isEmpty();
    return List.copyOf(batch.values());
  }

  private static void complete(List<Pending> batch, TxnResponse answer) {
    List<TxnResponse> results = answer.getTxnResponses();
    for (int index = 0; index < batch.size(); index++) {
      batch
          .get(index)
          .revision()
          .complete(results.get(index).isSucceeded() ? answer.getHeader().getRevision() : null);
    }
  }
}
