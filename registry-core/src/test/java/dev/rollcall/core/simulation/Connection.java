package dev.rollcall.core.simulation;

import dev.rollcall.core.format.Keys;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One process's way to the fake etcd. Everything that the process does runs through {@link #later}.
 */
final class Connection implements Store {
  boolean cut;

  /** The share of this process's posts that never arrive. */
  double lostPostShare;

  /** Changes each transaction on its way, to take a safeguard out. */
  UnaryOperator<Txn> tamper = txn -> txn;

  private final Network network;
  private final FakeEtcd etcd;
  private final List<Runnable> backlog = new ArrayList<>();
  private boolean frozen;
  private boolean crashed;

  /** The changes that its watches drop without a sign. */
  Predicate<KeyValue> dropped = change -> false;

  int watchesOpened;

  Connection(Network network) {
    this.network = network;
    this.etcd = network.etcd;
  }

  /** Runs a task of this process after a time, or when the process thaws. */
  void later(long delay, Runnable task) {
    network.time.after(
        delay,
        () -> {
          if (frozen) {
            backlog.add(task);
          } else if (!crashed) {
            task.run();
          }
        });
  }

  void freeze() {
    frozen = true;
  }

  void thaw() {
    frozen = false;
    backlog.forEach(task -> later(0, task));
    backlog.clear();
  }

  void crash() {
    crashed = true;
    frozen = false;
  }

  @Override
  public Mono<Page> range(String from, String to, long revision) {
    return call(0, () -> etcd.range(from, to, revision));
  }

  @Override
  public Mono<Long> commit(Txn txn) {
    return Mono.defer(
        () -> {
          boolean post =
              txn.operations().stream().anyMatch(each -> each.key().startsWith(Keys.POSTS));
          return post && network.random.nextDouble() < lostPostShare
              ? inTime(Mono.never())
              : call(txn.operations().size(), () -> etcd.commit(tamper.apply(txn)));
        });
  }

  @Override
  public Flux<List<KeyValue>> watch(String prefix, long after) {
    return Flux.create(
        sink -> {
          watchesOpened++;
          long[] lastArrival = {0};
          boolean[] broken = {false};
          Consumer<Runnable> inOrder =
              task -> {
                lastArrival[0] =
                    Math.max(lastArrival[0], network.time.millis() + network.latency());
                later(lastArrival[0] - network.time.millis(), task);
              };
          Runnable end =
              () -> {
                if (!sink.isCancelled()) {
                  sink.error(StoreException.unavailable("the watch has ended"));
                }
              };
          FakeEtcd.Watcher watcher =
              new FakeEtcd.Watcher(
                  changes -> {
                    List<KeyValue> wanted =
                        changes.stream()
                            .filter(each -> each.key().startsWith(prefix))
                            .filter(dropped.negate())
                            .toList();
                    // A cut is silent, and a watch never goes on after it.
                    broken[0] |= cut || crashed;
                    if (!broken[0] && !wanted.isEmpty()) {
                      inOrder.accept(() -> sink.next(wanted));
                    }
                  },
                  () -> inOrder.accept(end));
          sink.onDispose(() -> etcd.unwatch(watcher));
          if (etcd.isDown()) {
            watcher.onEnd().run();
          } else {
            etcd.watch(after, watcher);
          }
        });
  }

  @Override
  public Mono<Long> grant(Duration ttl) {
    return call(1, () -> etcd.grant(ttl));
  }

  @Override
  public Mono<Boolean> renew(long lease) {
    return call(0, () -> etcd.renew(lease));
  }

  @Override
  public Mono<Void> revoke(long lease) {
    return call(
        1,
        () -> {
          etcd.revoke(lease);
          return null;
        });
  }

  @Override
  public Mono<Void> compact(long revision) {
    return call(
        1,
        () -> {
          etcd.compact(revision);
          return null;
        });
  }

  @Override
  public void reconnect() {}

  @Override
  public <T> Mono<T> within(Duration deadline, Mono<T> operation) {
    Mono<Boolean> timer = Mono.create(sink -> later(deadline.toMillis(), () -> sink.success(true)));
    return operation.timeout(
        timer, Mono.error(() -> StoreException.unavailable("no answer in time")));
  }

  private <T> Mono<T> call(int operations, Supplier<T> request) {
    return Mono.create(
        sink -> {
          long delay = network.timeToApply(operations);
          Runnable timeOut = () -> sink.error(StoreException.unavailable("no answer in time"));
          if (cut || delay > DEADLINE.toMillis()) {
            later(DEADLINE.toMillis(), timeOut);
            return;
          }
          network.time.after(
              delay,
              () -> {
                try {
                  if (etcd.isDown()) {
                    throw StoreException.unavailable("connection refused");
                  }
                  T answer = request.get();
                  later(network.latency(), () -> sink.success(answer));
                } catch (StoreException refusal) {
                  later(network.latency(), () -> sink.error(refusal));
                }
              });
        });
  }
}
