package dev.rollcall.core.etcd;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rollcall.core.etcd.RenewalStream.Renewal;
import io.grpc.CallOptions;
import io.grpc.Channel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Renews leases over reusable streams; jetcd's {@code keepAliveOnce} opens one for each call. A
 * lone renewal goes at once, and those that arrive meanwhile share a stream, which costs etcd far
 * less.
 *
 * <p>etcd serves a stream in order, and a lease that has just expired blocks it for seconds. So a
 * slow batch fails soon, for its callers to try again, and for a while every renewal goes alone.
 */
final class KeepAlives {
  /** A follower forwards a stream's renewals to the leader one at a time. */
  static final int MAX_BATCH = 16;

  private static final int MAX_IDLE_STREAMS = 256;
  private static final Duration ALONE_TIME = Duration.ofSeconds(10);

  private final Channel channel;
  private final CallOptions options;
  private final Duration patience;
  private final BlockingDeque<RenewalStream> idle = new LinkedBlockingDeque<>(MAX_IDLE_STREAMS);
  private final List<Renewal> waiting = new ArrayList<>();
  private int batchesUnderWay;
  private final AtomicInteger recentSlowBatches = new AtomicInteger();

  KeepAlives(Channel channel, CallOptions options, Duration patience) {
    this.patience = patience;
    this.channel = channel;
    this.options = options.withDeadline(null).withExecutor(Runnable::run);
  }

  /** Tells whether the lease still exists. */
  CompletableFuture<Boolean> renew(long lease) {
    if (recentSlowBatches.get() > 0) {
      return renewAlone(lease, takeStream());
    }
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

  /** A stream keeps the token that it was opened with, so only a new one has the latest. */
  CompletableFuture<Boolean> renewOnNewStream(long lease) {
    return renewAlone(lease, new RenewalStream(channel, options));
  }

  /** Cancelling ends the stream, so nothing is left waiting. */
  private CompletableFuture<Boolean> renewAlone(long lease, RenewalStream stream) {
    CompletableFuture<Boolean> alive = new CompletableFuture<>();
    stream.send(List.of(new Renewal(lease, alive)), () -> {});
    var unused = alive.whenComplete((exists, failure) -> putBack(stream, failure == null));
    return alive;
  }

  private void sendWaiting() {
    List<Renewal> batch;
    synchronized (this) {
      if (waiting.isEmpty()) {
        return;
      }
      batch = List.copyOf(waiting);
      waiting.clear();
      batchesUnderWay++;
    }
    RenewalStream stream = takeStream();
    Disposable timer = after(patience, () -> giveUpOn(stream));
    stream.send(
        batch,
        () -> {
          timer.dispose();
          putBack(stream, !stream.hasEnded());
          synchronized (this) {
            batchesUnderWay--;
          }
          sendWaiting();
        });
  }

  private void giveUpOn(RenewalStream slow) {
    recentSlowBatches.incrementAndGet();
    after(ALONE_TIME, recentSlowBatches::decrementAndGet);
    slow.end();
  }

  private RenewalStream takeStream() {
    for (RenewalStream stream = idle.poll(); stream != null; stream = idle.poll()) {
      if (!stream.hasEnded()) {
        return stream;
      }
    }
    return new RenewalStream(channel, options);
  }

  private void putBack(RenewalStream stream, boolean answered) {
    if (!answered || !idle.offerFirst(stream)) {
      stream.end();
    }
  }

  private static Disposable after(Duration delay, Runnable task) {
    return Schedulers.parallel().schedule(task, delay.toMillis(), MILLISECONDS);
  }
}
