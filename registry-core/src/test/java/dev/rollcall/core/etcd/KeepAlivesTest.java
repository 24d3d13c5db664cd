package dev.rollcall.core.etcd;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseKeepAliveResponse;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class KeepAlivesTest {
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final KeepAlives patient = keepAlives(Duration.ofHours(1));

  @Test
  void renewalsThatArriveMeanwhileGoTogetherAndEachGetsItsOwnAnswer() {
    CompletableFuture<Boolean> first = patient.renew(1);
    CompletableFuture<Boolean> gone = patient.renew(2);
    CompletableFuture<Boolean> alive = patient.renew(3);
    assertThat(calls.get(0).leases).containsExactly(1L);

    calls.get(0).answer(10);
    assertThat(first).isCompletedWithValue(true);
    assertThat(calls.get(0).leases).containsExactly(1L, 2L, 3L);
    assertThat(List.of(gone, alive)).noneMatch(CompletableFuture::isDone);

    calls.get(0).answer(0);
    calls.get(0).answer(10);
    assertThat(gone).isCompletedWithValue(false);
    assertThat(alive).isCompletedWithValue(true);
  }

  @Test
  void aFullBatchDoesNotWaitForTheOneBefore() {
    for (long lease = 0; lease <= KeepAlives.MAX_BATCH; lease++) {
      assertThat(patient.renew(lease)).isNotDone();
    }

    assertThat(calls)
        .extracting(call -> call.leases.size())
        .containsExactly(1, KeepAlives.MAX_BATCH);
  }

  @Test
  void aBlockedBatchFailsAndItsStreamIsEnded() {
    assertThat(keepAlives(Duration.ofMillis(10)).renew(1))
        .failsWithin(ofSeconds(30))
        .withThrowableThat()
        .withMessageContaining("no longer awaited");

    assertThat(calls.get(0).cancelled).isTrue();
  }

  @Test
  void afterABlockedBatchNoRenewalWaitsForAnother() {
    KeepAlives hasty = keepAlives(Duration.ofMillis(10));
    assertThat(hasty.renew(1)).failsWithin(ofSeconds(30));

    List<CompletableFuture<Boolean>> later = List.of(hasty.renew(2), hasty.renew(3));
    calls.get(2).answer(10);

    assertThat(later.get(0)).isNotDone();
    assertThat(later.get(1)).isCompletedWithValue(true);
  }

  @Test
  void aBrokenStreamFailsOnlyItsOwnBatch() {
    CompletableFuture<Boolean> sent = patient.renew(1);
    CompletableFuture<Boolean> waiting = patient.renew(2);

    calls.get(0).listener.onClose(Status.UNAVAILABLE, new Metadata());
    calls.get(1).answer(10);

    assertThat(sent).isCompletedExceptionally();
    assertThat(waiting).isCompletedWithValue(true);
  }

  @Test
  void cancellingALoneRenewalEndsItsStream() {
    patient.renewOnNewStream(1).cancel(false);

    assertThat(calls.get(0).cancelled).isTrue();
  }

  private KeepAlives keepAlives(Duration patience) {
    Channel channel =
        new Channel() {
          @Override
          @SuppressWarnings("unchecked")
          public <Q, A> ClientCall<Q, A> newCall(
              MethodDescriptor<Q, A> method, CallOptions options) {
            Call call = new Call();
            calls.add(call);
            return (ClientCall<Q, A>) call;
          }

          @Override
          public String authority() {
            return "etcd";
          }
        };
    return new KeepAlives(channel, CallOptions.DEFAULT, patience);
  }

  /** A stream that answers only when the test says so. */
  private static final class Call
      extends ClientCall<LeaseKeepAliveRequest, LeaseKeepAliveResponse> {
    final List<Long> leases = new CopyOnWriteArrayList<>();
    Listener<LeaseKeepAliveResponse> listener;
    volatile boolean cancelled;

    void answer(long ttl) {
      listener.onMessage(LeaseKeepAliveResponse.newBuilder().setTTL(ttl).build());
    }

    @Override
    public void start(Listener<LeaseKeepAliveResponse> given, Metadata headers) {
      listener = given;
    }

    @Override
    public void sendMessage(LeaseKeepAliveRequest message) {
      leases.add(message.getID());
    }

    @Override
    public void cancel(String message, Throwable cause) {
      cancelled = true;
    }

    @Override
    public void request(int count) {}

    @Override
    public void halfClose() {}
  }
}
