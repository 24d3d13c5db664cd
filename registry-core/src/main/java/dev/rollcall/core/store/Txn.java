package dev.rollcall.core.store;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Operations that all happen in one revision, and only if every condition holds. */
public record Txn(List<Condition> conditions, List<Operation> operations) {
  /** A test of one key. One that is absent has the revision and the version 0. */
  public record Condition(String key, Kind kind, long number) {
    /** What the number is compared with. */
    public enum Kind {
      REVISION_IS,
      REVISION_AT_MOST,
      VERSION_AT_LEAST
    }
  }

  /** Writes a key, or deletes it if the value is null. */
  public record Operation(String key, @Nullable ByteString value, long lease) {}

  public static Txn of(Operation... operations) {
    return new Txn(List.of(), List.of(operations));
  }

  /** Adds conditions. */
  public Txn onlyIf(Condition... more) {
    return onlyIf(List.of(more));
  }

  public Txn onlyIf(List<Condition> more) {
    return new Txn(Stream.concat(conditions.stream(), more.stream()).toList(), operations);
  }

  /** With 0, the key must be absent. */
  public static Condition writtenAt(String key, long revision) {
    return new Condition(key, Condition.Kind.REVISION_IS, revision);
  }

  public static Condition notWrittenAfter(String key, long revision) {
    return new Condition(key, Condition.Kind.REVISION_AT_MOST, revision);
  }

  public static Condition versionAtLeast(String key, long version) {
    return new Condition(key, Condition.Kind.VERSION_AT_LEAST, version);
  }

  public static Operation put(String key, ByteString value) {
    return new Operation(key, value, 0);
  }

  public static Operation put(String key, String text) {
    return put(key, ByteString.copyFromUtf8(text));
  }

  public static Operation delete(String key) {
    return new Operation(key, null, 0);
  }
}
