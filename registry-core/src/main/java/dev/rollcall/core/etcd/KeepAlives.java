package dev.rollcall.core.etcd;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rollcall.core.etcd.RenewalStream.Renewal;
import io.grpc.CallOptions;
import io.grpc.Channel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Renews leases over reusable streams; jetcd's {@code keepAliveOnce} opens one for each call. A
 * lone renewal goes at once, and those that arrive meanwhile share a stream, which costs etcd far
 * less.
 *
 * <p>etcd serves a stream in order, and a lease that has just expired blocks it for seconds. So a
 * slow batch fails soon, and its callers each try again with {@link #renewAlone}.
 */
final class KeepAlives {
  /** A follower forwards a stream's renewals to the leader one at a time. */
  static final int MAX_BATCH = 16;

  private final Channel channel;
  private final CallOptions options;
  private final Duration patience;
  private final Deque<RenewalStream> idle = new ArrayDeque<>();
  private final List<Renewal> waiting = new ArrayList<>();
  private int batchesUnderWay;

  KeepAlives(Channel channel, CallOptions options, Duration patience) {
    this.patience = patience;
    this.channel = channel;
    this.options = options.withDeadline(null).withExecutor(Runnable::run);
  }

  /** Tells whether the lease still exists. */
  CompletableFuture<Boolean> renew(long lease) {
    Renewal renewal = new Renewal(lease, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(renewal);
      if (batchesUnderWay > 0 && waiting.size() < MAX_BATCH) {
        return renewal.alive();
      }
    }
    sendWaiting();
    return renewal.alive();
  }

  /**
   * Renews on a new stream, which has the latest token and waits for no other lease. Cancelling
   * ends the stream, so nothing is left waiting.
   */
  CompletableFuture<Boolean> renewAlone(long lease) {
    Renewal renewal = new Renewal(lease, new CompletableFuture<>());
    RenewalStream stream = new RenewalStream(channel, options);
    stream.send(List.of(renewal), () -> {});
    var unused = renewal.alive().whenComplete((alive, failure) -> stream.end());
    return renewal.alive();
  }

  private void sendWaiting() {
    List<Renewal> batch;
    RenewalStream reused;
    synchronized (this) {
      if (waiting.isEmpty()) {
        return;
      }
      batch = List.copyOf(waiting);
      waiting.clear();
      batchesUnderWay++;
      idle.removeIf(RenewalStream::hasEnded);
      reused = idle.poll();
    }
    RenewalStream stream = reused == null ? new RenewalStream(channel, options) : reused;
    Disposable timer =
        Schedulers.parallel().schedule(stream::end, patience.toMillis(), MILLISECONDS);
    stream.send(
        batch,
        () -> {
          timer.dispose();
          synchronized (this) {
            batchesUnderWay--;
            idle.push(stream);
          }
          sendWaiting();
        });
  }
}
