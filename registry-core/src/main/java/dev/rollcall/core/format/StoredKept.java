package dev.rollcall.core.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Enums;
import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Instances that are kept for one reason and time. All groups share one key, so that an outage
 * costs a few writes at any size.
 *
 * @param instances each one's {@link Keys#hash}, in Base64
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoredKept(
    String reason, long sinceMillis, @Nullable Long untilMillis, String instances) {
  public static ByteString encode(Map<Long, Kept> byHash) {
    Map<Kept, List<Long>> groups = new LinkedHashMap<>();
    new TreeMap<>(byHash)
        .forEach(
            (hash, kept) -> groups.computeIfAbsent(kept, first -> new ArrayList<>()).add(hash));
    return Values.json(
        groups.entrySet().stream().map(group -> of(group.getKey(), group.getValue())).toList());
  }

  public static Map<Long, Kept> decode(ByteString value) {
    Map<Long, Kept> byHash = new HashMap<>();
    for (StoredKept group : Values.read(value, StoredKept[].class)) {
      Kept kept = toKept(group.reason, group.sinceMillis, group.untilMillis);
      Post.unpack(Base64.getDecoder().decode(group.instances))
          .forEach(hash -> byHash.put(hash, kept));
    }
    return byHash;
  }

  /** A reason from a later release must not take a kept instance out of traffic. */
  static Kept toKept(String reason, long sinceMillis, @Nullable Long untilMillis) {
    return new Kept(
        Enums.getIfPresent(KeepReason.class, reason).or(KeepReason.FLEET),
        Instant.ofEpochMilli(sinceMillis),
        untilMillis == null ? null : Instant.ofEpochMilli(untilMillis));
  }

  private static StoredKept of(Kept kept, List<Long> hashes) {
    Instant until = kept.until();
    return new StoredKept(
        kept.cause().name(),
        kept.since().toEpochMilli(),
        until == null ? null : until.toEpochMilli(),
        Base64.getEncoder().encodeToString(Post.pack(hashes)));
  }
}
