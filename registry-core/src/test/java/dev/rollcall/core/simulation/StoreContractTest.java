package dev.rollcall.core.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.rollcall.core.etcd.Etcd;
import dev.rollcall.core.etcd.EtcdSettings;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Store;
import dev.rollcall.core.store.StoreException;
import dev.rollcall.core.store.Txn;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** Gives the fake and a real etcd the same requests, and expects the same answers. */
class StoreContractTest {
  private static final List<String> KEYS = List.of("/t/a", "/t/b", "/t/c", "/t/d", "/u/a");

  @TempDir private Path data;
  private Process process;
  @AutoClose private Etcd real;
  private final Network network = new Network(1);
  private final Store fake = new Connection(network);

  @BeforeEach
  void startEtcd() throws IOException {
    String url = "http://127.0.0.1:" + freePort();
    try {
      process =
          new ProcessBuilder(
                  "etcd",
                  "--data-dir",
                  data.resolve("etcd").toString(),
                  "--listen-client-urls",
                  url,
                  "--advertise-client-urls",
                  url,
                  "--listen-peer-urls",
                  "http://127.0.0.1:" + freePort())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException missing) {
      Assumptions.abort("etcd is not on the PATH");
    }
    real = new Etcd(new EtcdSettings(List.of(URI.create(url)), null, null, null, null, null));
    await()
        .atMost(ofSeconds(60))
        .ignoreExceptions()
        .until(() -> real.get("/").doOnError(failure -> real.reconnect()).block() != null);
  }

  @AfterEach
  void stopEtcd() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void theFakeAnswersAsEtcdDoes() {
    List<Object> expected =
        script(
            real,
            operation -> operation.block(),
            done -> await().atMost(ofSeconds(60)).until(done::getAsBoolean));

    List<Object> found = script(fake, network.time::await, done -> network.time.run(5000));

    assertThat(found).hasSizeGreaterThan(500).containsExactlyElementsOf(expected);
  }

  /** Gives every answer, without the ids of leases and the wording of failures. */
  private static List<Object> script(
      Store store, Function<Mono<?>, Object> run, Consumer<BooleanSupplier> waitFor) {
    List<Object> answers = new ArrayList<>();
    Consumer<Mono<?>> ask =
        request ->
            answers.add(
                run.apply(
                    request
                        .<Object>map(answer -> answer)
                        .defaultIfEmpty("nothing")
                        .onErrorReturn(StoreException.class, "refused")));
    Random random = new Random(1);
    long lease = (Long) run.apply(store.grant(ofMinutes(10)));
    for (int step = 0; step < 250; step++) {
      long head = (Long) run.apply(store.get("/").map(Store.Page::revision));
      Txn txn = draw(random, head, lease);
      boolean batchable = txn.operations().get(0).value() != null;
      ask.accept(batchable && random.nextBoolean() ? store.commitInBatch(txn) : store.commit(txn));
      ask.accept(
          store
              .list("/t/", Math.max(1, head + 2 - random.nextInt(6)))
              .map(StoreContractTest::plain)
              .collectList());
    }
    ask.accept(store.commit(Txn.of(new Txn.Operation("/t/leased", ByteString.EMPTY, lease))));
    ask.accept(store.renew(lease));
    ask.accept(store.revoke(lease));
    ask.accept(store.renew(lease));
    ask.accept(store.commit(Txn.of(new Txn.Operation("/t/a", ByteString.EMPTY, lease))));
    List<Txn.Operation> many =
        IntStream.range(0, 2100).mapToObj(number -> Txn.put("/many/" + number, "")).toList();
    ask.accept(store.commit(new Txn(List.of(), many.subList(0, Store.MAX_OPERATIONS + 1))));
    ask.accept(store.commitAll(many).thenMany(store.list("/many/", Store.NEWEST)).count());

    List<KeyValue> watched = new CopyOnWriteArrayList<>();
    Disposable watch =
        store
            .watch("/t/", 1)
            .subscribe(changes -> changes.forEach(each -> watched.add(plain(each))));
    long brief = (Long) run.apply(store.grant(ofSeconds(2)));
    ask.accept(store.commit(Txn.of(new Txn.Operation("/t/brief", ByteString.EMPTY, brief))));
    waitFor.accept(
        () -> watched.stream().anyMatch(each -> each.key().equals("/t/brief") && each.isDeleted()));
    watch.dispose();
    answers.addAll(watched);

    ask.accept(store.compact(20).then(store.compact(20)));
    ask.accept(store.list("/t/", 19).count());
    ask.accept(store.list("/t/", 20).count());
    ask.accept(store.watch("/t/", 10).next());
    return answers;
  }

  private static Txn draw(Random random, long head, long lease) {
    List<String> keys = new ArrayList<>(KEYS);
    Collections.shuffle(keys, random);
    List<Txn.Operation> operations =
        keys.subList(0, 1 + random.nextInt(3)).stream()
            .map(
                key ->
                    random.nextInt(3) == 0
                        ? Txn.delete(key)
                        : new Txn.Operation(
                            key,
                            ByteString.copyFromUtf8("v" + head),
                            random.nextBoolean() ? lease : 0))
            .toList();
    String tested = KEYS.get(random.nextInt(KEYS.size()));
    List<Txn.Condition> conditions =
        switch (random.nextInt(5)) {
          case 0 -> List.of(Txn.writtenAt(tested, random.nextBoolean() ? 0 : head));
          case 1 -> List.of(Txn.notWrittenAfter(tested, head - random.nextInt(3)));
          case 2 -> List.of(Txn.versionAtLeast(tested, random.nextInt(4)));
          default -> List.of();
        };
    return new Txn(conditions, operations);
  }

  private static KeyValue plain(KeyValue found) {
    return new KeyValue(
        found.key(),
        found.value(),
        found.revision(),
        found.version(),
        Long.signum(Math.abs(found.lease())));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
