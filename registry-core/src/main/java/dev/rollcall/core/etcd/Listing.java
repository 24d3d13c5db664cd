package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.catalog.Revision;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.OptionsUtil;
import io.etcd.jetcd.options.PutOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Reads all keys below a prefix at one revision, a page at a time. Blocks. */
final class Listing {
  private static final int PAGE_SIZE = 2000;

  private final Etcd etcd;
  private final Revision revision;

  private Listing(Etcd etcd, Revision revision) {
    this.etcd = etcd;
    this.revision = revision;
  }

  /**
   * Fixes the revision to read at, and first starts a new epoch if etcd has lost its history.
   *
   * @param known the newest revision that this process has seen
   */
  static Listing open(Etcd etcd, Revision known) {
    while (true) {
      GetResponse answer = requireNonNull(etcd.readEpoch().block());
      Revision found = revisionOf(answer);
      boolean fell = found.epoch().equals(known.epoch()) && found.number() < known.number();
      if (!found.epoch().isEmpty() && !fell) {
        return new Listing(etcd, found);
      }
      replaceEpoch(etcd, answer.getKvs().isEmpty() ? 0 : answer.getKvs().get(0).getModRevision());
    }
  }

  /** Asks etcd where it is now. The epoch is empty if it has none. */
  static Mono<Revision> head(Etcd etcd) {
    return etcd.readEpoch().map(Listing::revisionOf);
  }

  Revision revision() {
    return revision;
  }

  /** Each page is read when the stream gets to it. */
  Stream<KeyValue> keys(ByteSequence prefix) {
    return Stream.iterate(page(prefix, prefix), Objects::nonNull, page -> pageAfter(prefix, page))
        .flatMap(page -> page.getKvs().stream());
  }

  private @Nullable GetResponse pageAfter(ByteSequence prefix, GetResponse page) {
    List<KeyValue> keys = page.getKvs();
    return page.isMore()
        ? page(prefix, keys.get(keys.size() - 1).getKey().concat(Keys.bytes("\0")))
        : null;
  }

  private GetResponse page(ByteSequence prefix, ByteSequence from) {
    GetOption option =
        GetOption.builder()
            .withRange(OptionsUtil.prefixEndOf(prefix))
            .withRevision(revision.number())
            .withLimit(PAGE_SIZE)
            .build();
    return requireNonNull(etcd.call(client -> client.getKVClient().get(from, option)).block());
  }

  private static Revision revisionOf(GetResponse answer) {
    String epoch =
        answer.getKvs().isEmpty() ? "" : answer.getKvs().get(0).getValue().toString(UTF_8);
    return new Revision(epoch, answer.getHeader().getRevision());
  }

  /** Of several processes that try at once, one wins and the others read its epoch. */
  private static void replaceEpoch(Etcd etcd, long seenAt) {
    ByteSequence epoch =
        Keys.bytes(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    etcd.call(
            client ->
                client
                    .getKVClient()
                    .txn()
                    .If(new Cmp(Keys.EPOCH, Cmp.Op.EQUAL, CmpTarget.modRevision(seenAt)))
                    .Then(Op.put(Keys.EPOCH, epoch, PutOption.DEFAULT))
                    .commit())
        .block();
  }
}
