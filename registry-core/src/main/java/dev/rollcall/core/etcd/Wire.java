package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Txn;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.PutOption;

/** Translates between the store's types and jetcd's. */
final class Wire {
  private Wire() {}

  static ByteSequence bytes(String text) {
    return ByteSequence.from(text, UTF_8);
  }

  static KeyValue read(io.etcd.jetcd.KeyValue found) {
    return new KeyValue(
        found.getKey().toString(UTF_8),
        ByteString.copyFrom(found.getValue().getBytes()),
        found.getModRevision(),
        found.getVersion(),
        found.getLease());
  }

  static Cmp[] conditions(Txn txn) {
    return txn.conditions().stream().map(Wire::condition).toArray(Cmp[]::new);
  }

  static Op[] operations(Txn txn) {
    return txn.operations().stream().map(Wire::operation).toArray(Op[]::new);
  }

  private static Cmp condition(Txn.Condition condition) {
    ByteSequence key = bytes(condition.key());
    long number = condition.number();
    return switch (condition.kind()) {
      case REVISION_IS -> new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(number));
      case REVISION_AT_MOST -> new Cmp(key, Cmp.Op.LESS, CmpTarget.modRevision(number + 1));
      case VERSION_AT_LEAST -> new Cmp(key, Cmp.Op.GREATER, CmpTarget.version(number - 1));
    };
  }

  private static Op operation(Txn.Operation operation) {
    ByteSequence key = bytes(operation.key());
    ByteString value = operation.value();
    return value == null
        ? Op.delete(key, DeleteOption.DEFAULT)
        : Op.put(
            key,
            ByteSequence.from(value),
            PutOption.builder().withLeaseId(operation.lease()).build());
  }
}
