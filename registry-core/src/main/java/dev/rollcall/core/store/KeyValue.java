package dev.rollcall.core.store;

import com.google.protobuf.ByteString;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A key as a read or a watch gives it.
 *
 * @param revision the one that last wrote or deleted it
 * @param version how often it has been written since it was created; 0 for a delete
 * @param lease its etcd lease, or 0
 */
public record KeyValue(String key, ByteString value, long revision, long version, long lease) {
  private static final Logger log = LoggerFactory.getLogger(KeyValue.class);

  public boolean isDeleted() {
    return version == 0;
  }

  public String text() {
    return value.toStringUtf8();
  }

  /** Empty if the value is unreadable: one key that someone edited must not stop the registry. */
  public <T> Optional<T> decode(Function<KeyValue, T> decoder) {
    try {
      return Optional.of(decoder.apply(this));
    } catch (RuntimeException e) {
      log.warn("Skipping the unreadable key {}: {}", key, e.toString());
      return Optional.empty();
    }
  }
}
