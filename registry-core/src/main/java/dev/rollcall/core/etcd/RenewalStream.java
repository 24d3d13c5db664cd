package dev.rollcall.core.etcd;

import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseKeepAliveResponse;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One keep-alive stream to etcd, which carries a batch of renewals at a time. */
final class RenewalStream extends ClientCall.Listener<LeaseKeepAliveResponse> {
  private static final Metadata.Key<String> REQUIRE_LEADER =
      Metadata.Key.of("hasleader", Metadata.ASCII_STRING_MARSHALLER);

  record Renewal(long lease, CompletableFuture<Boolean> alive) {}

  private final ClientCall<LeaseKeepAliveRequest, LeaseKeepAliveResponse> call;
  private final Queue<Renewal> unanswered = new ArrayDeque<>();
  private Runnable afterBatch = () -> {};
  private volatile @Nullable Status end;

  RenewalStream(Channel channel, CallOptions options) {
    Metadata headers = new Metadata();
    headers.put(REQUIRE_LEADER, "true");
    this.call = channel.newCall(LeaseGrpc.getLeaseKeepAliveMethod(), options);
    call.start(this, headers);
    call.request(Integer.MAX_VALUE);
  }

  boolean hasEnded() {
    return end != null;
  }

  /** Runs {@code afterwards} once, when etcd has answered the last renewal or the stream ends. */
  void send(List<Renewal> batch, Runnable afterwards) {
    synchronized (this) {
      unanswered.addAll(batch);
      afterBatch = afterwards;
      for (int index = 0; index < batch.size() && !hasEnded(); index++) {
        call.sendMessage(
            LeaseKeepAliveRequest.newBuilder().setID(batch.get(index).lease()).build());
      }
    }
    failIfEnded();
  }

  /** Fails the renewals that etcd has not answered. */
  void end() {
    Status status = Status.CANCELLED.withDescription("the renewal is no longer awaited");
    synchronized (this) {
      end = status;
    }
    call.cancel(status.getDescription(), null);
    failIfEnded();
  }

  @Override
  public void onMessage(LeaseKeepAliveResponse response) {
    Renewal answered;
    Runnable afterwards;
    synchronized (this) {
      answered = unanswered.poll();
      afterwards = unanswered.isEmpty() ? afterBatch : () -> {};
    }
    if (answered != null) {
      afterwards.run();
      answered.alive().complete(response.getTTL() > 0);
    }
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    end = status;
    failIfEnded();
  }

  private void failIfEnded() {
    Status status = end;
    if (status == null) {
      return;
    }
    List<Renewal> failed;
    Runnable afterwards;
    synchronized (this) {
      failed = List.copyOf(unanswered);
      afterwards = afterBatch;
      unanswered.clear();
    }
    if (!failed.isEmpty()) {
      afterwards.run();
      failed.forEach(each -> each.alive().completeExceptionally(status.asRuntimeException()));
    }
  }
}
