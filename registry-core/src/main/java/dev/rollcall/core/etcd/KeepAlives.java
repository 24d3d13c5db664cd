package dev.rollcall.core.etcd;

import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseKeepAliveResponse;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Renews leases over reusable streams, one renewal at a time on each.
 *
 * <p>jetcd's {@code keepAliveOnce} opens a stream for each call and renews twice. Sharing a stream
 * is no answer: etcd serves it in order, and a lease that has just expired blocks it for seconds.
 */
final class KeepAlives {
  private static final int MAX_IDLE_STREAMS = 256;
  private static final Metadata.Key<String> REQUIRE_LEADER =
      Metadata.Key.of("hasleader", Metadata.ASCII_STRING_MARSHALLER);

  private final Channel channel;
  private final CallOptions options;
  private final BlockingQueue<RenewalStream> idle = new LinkedBlockingQueue<>(MAX_IDLE_STREAMS);

  KeepAlives(Channel channel, CallOptions options) {
    this.channel = channel;
    this.options = options.withDeadline(null).withExecutor(Runnable::run);
  }

  /**
   * Tells whether the lease still exists. Cancelling ends the stream, so nothing is left waiting.
   */
  Mono<Boolean> renew(long lease) {
    return Mono.create(
        answer -> {
          RenewalStream reused = idle.poll();
          if (reused == null || !reused.send(lease, answer)) {
            new RenewalStream().open(lease, answer);
          }
        });
  }

  /** A stream keeps the token that it was opened with, so only a new one has the latest. */
  Mono<Boolean> renewOnNewStream(long lease) {
    return Mono.create(answer -> new RenewalStream().open(lease, answer));
  }

  private final class RenewalStream extends ClientCall.Listener<LeaseKeepAliveResponse> {
    private final ClientCall<LeaseKeepAliveRequest, LeaseKeepAliveResponse> call =
        channel.newCall(LeaseGrpc.getLeaseKeepAliveMethod(), options);
    private final AtomicReference<MonoSink<Boolean>> waiting = new AtomicReference<>();
    private volatile boolean closed;

    void open(long lease, MonoSink<Boolean> answer) {
      Metadata headers = new Metadata();
      headers.put(REQUIRE_LEADER, "true");
      waiting.set(answer);
      call.start(this, headers);
      call.request(Integer.MAX_VALUE);
      write(lease, answer);
    }

    /** Returns false if the stream has ended and the renewal is still the caller's to make. */
    boolean send(long lease, MonoSink<Boolean> answer) {
      waiting.set(answer);
      if (closed) {
        return !waiting.compareAndSet(answer, null);
      }
      write(lease, answer);
      return true;
    }

    // The answer can free the stream for another thread before sendMessage has returned.
    private synchronized void write(long lease, MonoSink<Boolean> answer) {
      call.sendMessage(LeaseKeepAliveRequest.newBuilder().setID(lease).build());
      answer.onCancel(
          () -> {
            if (waiting.compareAndSet(answer, null)) {
              call.cancel("no longer awaited", null);
            }
          });
    }

    @Override
    public void onMessage(LeaseKeepAliveResponse response) {
      MonoSink<Boolean> answer = waiting.getAndSet(null);
      if (answer != null) {
        if (!idle.offer(this)) {
          call.cancel("enough idle streams", null);
        }
        answer.success(response.getTTL() > 0);
      }
    }

    @Override
    public void onClose(io.grpc.Status status, Metadata trailers) {
      closed = true;
      idle.remove(this);
      MonoSink<Boolean> answer = waiting.getAndSet(null);
      if (answer != null) {
        answer.error(status.asRuntimeException());
      }
    }
  }
}
