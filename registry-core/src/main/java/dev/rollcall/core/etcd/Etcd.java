package dev.rollcall.core.etcd;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.Watch;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.WatchOption;
import java.io.IOException;
import java.net.URI;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The connection to etcd. It talks to one member at a time, so that a stalled member gets no share
 * of the calls, and reconnects with a new client, because gRPC's own backoff grows to two minutes.
 */
public final class Etcd implements Store, AutoCloseable {
  private static final int PAGE_SIZE = 2000;

  private final EtcdSettings settings;
  private final ExecutorService callbacks =
      Executors.newFixedThreadPool(
          2, new ThreadFactoryBuilder().setNameFormat("etcd-%d").setDaemon(true).build());
  private int next;
  private volatile Member member;
  private List<URI> advertised = List.of();

  public Etcd(EtcdSettings settings) {
    this.settings = settings;
    this.next = ThreadLocalRandom.current().nextInt(settings.endpoints().size());
    this.member = connect();
  }

  /** Call it first in {@code main}: the JVM would remember a member's old address for 30 s. */
  public static void shortenDnsCache() {
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
  }

  /** The endpoints, and the client and peer URLs that the members last advertised. Blocks. */
  public List<URI> urls() {
    call(client -> client.getClusterClient().listMember())
        .flatMapIterable(answer -> answer.getMembers())
        .flatMapIterable(each -> Iterables.concat(each.getClientURIs(), each.getPeerURIs()))
        .collectList()
        .onErrorComplete()
        .blockOptional()
        .ifPresent(found -> advertised = found);
    return Stream.concat(settings.endpoints().stream(), advertised.stream()).distinct().toList();
  }

  /** Gives the member with that host this peer URL. Empty if there is no such member. */
  Mono<URI> movePeer(URI url) {
    return call(client -> client.getClusterClient().listMember())
        .flatMapIterable(answer -> answer.getMembers())
        .filter(
            each ->
                each.getPeerURIs().stream().anyMatch(old -> url.getHost().equals(old.getHost())))
        .next()
        .flatMap(
            found ->
                call(client -> client.getClusterClient().updateMember(found.getId(), List.of(url))))
        .map(answer -> url);
  }

  @Override
  public Mono<Page> range(String from, String to, long revision) {
    GetOption option =
        GetOption.builder()
            .withRange(Wire.bytes(to))
            .withRevision(revision)
            .withLimit(PAGE_SIZE)
            .build();
    return call(client -> client.getKVClient().get(Wire.bytes(from), option))
        .map(
            answer ->
                new Page(
                    answer.getHeader().getRevision(),
                    answer.getKvs().stream().map(Wire::read).toList(),
                    answer.isMore()));
  }

  @Override
  public Mono<Long> commit(Txn txn) {
    List<Txn.Operation> operations = txn.operations();
    if (txn.conditions().isEmpty() && operations.size() == 1 && operations.get(0).value() == null) {
      // Past its quota, etcd 3.4.16 refuses every transaction, but still takes a plain delete.
      return call(client -> client.getKVClient().delete(Wire.bytes(operations.get(0).key())))
          .map(answer -> answer.getHeader().getRevision());
    }
    return call(client ->
            client.getKVClient().txn().If(Wire.conditions(txn)).Then(Wire.operations(txn)).commit())
        .filter(TxnResponse::isSucceeded)
        .map(answer -> answer.getHeader().getRevision());
  }

  @Override
  public Mono<Long> commitInBatch(Txn txn) {
    return Mono.fromFuture(() -> member.batcher().submit(txn)).onErrorMap(Etcd::explain);
  }

  /** jetcd's own resumption of a watch can skip events, so any error ends it. */
  @Override
  public Flux<List<KeyValue>> watch(String prefix, long after) {
    WatchOption option =
        WatchOption.builder()
            .isPrefix(true)
            .withRevision(after + 1)
            .withRequireLeader(true)
            .build();
    return Flux.create(
        sink -> {
          Consumer<Throwable> fail =
              cause -> {
                if (!sink.isCancelled()) {
                  sink.error(explain(cause));
                }
              };
          Watch.Listener listener =
              Watch.listener(
                  answer ->
                      sink.next(
                          answer.getEvents().stream()
                              .map(event -> Wire.read(event.getKeyValue()))
                              .toList()),
                  fail,
                  () -> fail.accept(new IOException("it ended the watch")));
          Watch.Watcher watcher =
              member.client().getWatchClient().watch(Wire.bytes(prefix), option, listener);
          sink.onDispose(watcher::close);
        });
  }

  @Override
  public Mono<Long> grant(Duration ttl) {
    return call(client -> client.getLeaseClient().grant(ttl.toSeconds()))
        .map(granted -> granted.getID());
  }

  @Override
  public Mono<Boolean> renew(long lease) {
    return call(client -> client.getLeaseClient().keepAliveOnce(lease))
        .thenReturn(true)
        .onErrorReturn(failure -> mentions(failure, "requested lease not found"), false);
  }

  @Override
  public Mono<Void> revoke(long lease) {
    return call(client -> client.getLeaseClient().revoke(lease)).then();
  }

  @Override
  public Mono<Void> compact(long revision) {
    return call(client -> client.getKVClient().compact(revision))
        .then()
        .onErrorComplete(failure -> mentions(failure, "has been compacted"));
  }

  /** Calls in flight at the old member may still finish. */
  @Override
  public synchronized void reconnect() {
    Member old = member;
    member = connect();
    Mono.delay(DEADLINE, Schedulers.boundedElastic()).subscribe(tick -> old.close());
  }

  @Override
  public <T> Mono<T> within(Duration deadline, Mono<T> operation) {
    // Unlike a timeout, this sets no timer for an operation that ends at once, as a heartbeat does.
    return Mono.firstWithSignal(
        operation,
        Mono.defer(
            () ->
                Mono.delay(deadline)
                    .then(
                        Mono.error(
                            () -> StoreException.unavailable("etcd did not answer in time")))));
  }

  @Override
  public void close() {
    member.close();
    callbacks.shutdown();
  }

  @Override
  public String toString() {
    return "etcd at " + member.url();
  }

  private <T> Mono<T> call(Function<Client, CompletableFuture<T>> request) {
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

  private static StoreException explain(Throwable failure) {
    if (mentions(failure, "database space exceeded")) {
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
    return new Member(urls.get(next), settings, callbacks);
  }
}
