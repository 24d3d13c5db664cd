package dev.rollcall.core.format;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.text.Gzip;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of Rollcall's values. */
public final class Values {
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          // So that a number in an unknown field is written back as it was read.
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Values() {}

  public static ByteString encode(Instance instance) {
    return json(StoredInstance.of(instance));
  }

  public static Instance decodeInstance(InstanceKey key, ByteString value) {
    return read(value, StoredInstance.class).toInstance(key);
  }

  /** Encodes a report, with any unknown fields of the value that it replaces. */
  public static ByteString encode(PoolReport pool, ByteString replaced) {
    return replace(StoredReport.of(pool.progress(), pool.services().patterns()), replaced);
  }

  /** The same for the one report that release 0.2.0 reads. */
  public static ByteString encode(GatewayReport report, ByteString replaced) {
    return replace(StoredReport.of(report, null), replaced);
  }

  /** Takes a key below {@link Keys#POOLS}. A report that cannot be read holds up every drain. */
  public static PoolReport decodePool(KeyValue stored) {
    List<String> names = Keys.twoNames(stored.key(), Keys.POOLS);
    Optional<StoredReport> report = stored.decode(each -> read(each.value(), StoredReport.class));
    return new PoolReport(
        names.get(0),
        names.get(1),
        report.map(StoredReport::services).map(NamePatterns::new).orElse(NamePatterns.ALL),
        report
            .flatMap(found -> stored.decode(each -> found.toReport()))
            .orElse(GatewayReport.NONE));
  }

  private static ByteString replace(StoredReport next, ByteString replaced) {
    try {
      return json(next.withUnknownsOf(read(replaced, StoredReport.class)));
    } catch (RuntimeException absentOrUnreadable) {
      return json(next);
    }
  }

  public static GatewayReport decodeReport(ByteString value) {
    return read(value, StoredReport.class).toReport();
  }

  public static ByteString encode(Maintenance entry) {
    return json(StoredMaintenance.of(entry));
  }

  public static Maintenance decodeMaintenance(String name, ByteString value) {
    return read(value, StoredMaintenance.class).toEntry(name);
  }

  public static ByteString encodeBulletin(Object bulletin) {
    return ByteString.copyFrom(Gzip.compress(JSON.writeValueAsBytes(bulletin)));
  }

  public static <T> T decodeBulletin(ByteString value, Class<T> type) {
    return JSON.readValue(Gzip.decompress(value.toByteArray()), type);
  }

  static ByteString json(Object stored) {
    return ByteString.copyFrom(JSON.writeValueAsBytes(stored));
  }

  static <T> T read(ByteString value, Class<T> type) {
    return JSON.readValue(value.toByteArray(), type);
  }
}
