package dev.rollcall.core.etcd;

import static java.time.Duration.ofMillis;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.rollcall.core.catalog.StoreException;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.kv.GetResponse;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The connection to etcd. It talks to one member at a time, so that a stalled member gets no share
 * of the calls, and reconnects with a new client, because gRPC's own backoff grows to two minutes.
 */
final class Etcd implements AutoCloseable {
  static final Duration CALL_DEADLINE = ofMillis(2500);

  /** With a probe each second, this shows a frozen etcd within 3 s. */
  private static final Duration PROBE_DEADLINE = ofMillis(1800);

  private final EtcdSettings settings;
  private final ExecutorService callbacks =
      Executors.newFixedThreadPool(
          2, new ThreadFactoryBuilder().setNameFormat("etcd-%d").setDaemon(true).build());
  private int next;
  private volatile Member member;
  private volatile long term;

  Etcd(EtcdSettings settings) {
    this.settings = settings;
    this.next = ThreadLocalRandom.current().nextInt(settings.endpoints().size());
    this.member = connect();
  }

  Member member() {
    return member;
  }

  /** Reads the epoch, and with it etcd's revision and election term. */
  Mono<GetResponse> readEpoch() {
    return within(PROBE_DEADLINE, call(client -> client.getKVClient().get(Keys.EPOCH)))
        .doOnNext(answer -> term = answer.getHeader().getRaftTerm());
  }

  long term() {
    return term;
  }

  long electionTerm() {
    return settings.endpoints().size() > 1 ? term : 0;
  }

  /** Moves on to the next member. Calls in flight at the old one may still finish. */
  synchronized void reconnect() {
    Member old = member;
    member = connect();
    Mono.delay(CALL_DEADLINE, Schedulers.boundedElastic()).subscribe(tick -> old.close());
  }

  <T> Mono<T> call(Function<Client, CompletableFuture<T>> request) {
    // A failure travels as a value, or Reactor would log one that arrives after the caller gave up.
    return Mono.fromFuture(
            () ->
                request
                    .apply(member.client())
                    .handle(
                        (answer, failure) ->
                            failure == null ? Mono.just(answer) : Mono.<T>error(failure)),
            true)
        .flatMap(outcome -> outcome)
        .onErrorMap(Etcd::explain);
  }

  /** Gives the new revision, or none if a condition failed or the lease has ended. */
  Mono<OptionalLong> swap(Swap swap) {
    return Mono.fromFuture(() -> member.swaps().submit(swap)).onErrorMap(Etcd::explain);
  }

  /** Tells whether the lease still exists. The caller sets the deadline. */
  Mono<Boolean> renew(long lease) {
    return Mono.defer(() -> member.keepAlives())
        .flatMap(
            streams ->
                Mono.fromFuture(streams.renew(lease))
                    .onErrorResume(
                        failure ->
                            signInAgainAfter(failure)
                                .then(Mono.fromFuture(() -> streams.renewOnNewStream(lease)))))
        .onErrorMap(Etcd::explain);
  }

  /** jetcd replaces an expired token only when etcd refuses one of jetcd's own calls. */
  private Mono<?> signInAgainAfter(Throwable failure) {
    return mentions(failure, "invalid auth token") ? readEpoch() : Mono.empty();
  }

  Mono<Long> grant(int ttlSeconds) {
    return call(client -> client.getLeaseClient().grant(ttlSeconds))
        .map(granted -> granted.getID());
  }

  /** Revokes a lease that holds no key. A failure does not matter: the lease then runs out. */
  Mono<Void> release(long lease) {
    return call(client -> client.getLeaseClient().revoke(lease)).then().onErrorComplete();
  }

  @Override
  public void close() {
    member.close();
    callbacks.shutdown();
  }

  /** Bounds a whole operation, which may be several calls. */
  static <T> Mono<T> inTime(Mono<T> operation) {
    return within(CALL_DEADLINE, operation);
  }

  private static <T> Mono<T> within(Duration deadline, Mono<T> operation) {
    return operation.timeout(
        deadline,
        Mono.error(
            () ->
                new StoreException(
                    StoreException.Kind.UNAVAILABLE, "etcd did not answer in time", null)));
  }

  static boolean isLeaseGone(Throwable failure) {
    return mentions(failure, "requested lease not found");
  }

  static boolean isFull(Throwable failure) {
    return mentions(failure, "database space exceeded");
  }

  private static StoreException explain(Throwable failure) {
    if (isFull(failure)) {
      return new StoreException(
          StoreException.Kind.FULL,
          "etcd is full: compact and defragment it, then disarm its NOSPACE alarm",
          failure);
    }
    return new StoreException(
        StoreException.Kind.UNAVAILABLE,
        "etcd is unavailable: " + Throwables.getRootCause(failure).getMessage(),
        failure);
  }

  private static boolean mentions(Throwable failure, String text) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains(text));
  }

  private Member connect() {
    List<URI> urls = settings.endpoints();
    next = (next + 1) % urls.size();
    return new Member(urls.get(next), settings, callbacks, CALL_DEADLINE);
  }
}
