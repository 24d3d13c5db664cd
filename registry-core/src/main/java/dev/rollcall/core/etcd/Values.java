package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Enums;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Maintenance;
import io.etcd.jetcd.ByteSequence;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON of Rollcall's values. It is a storage format: see docs/storage.md before changing it.
 */
final class Values {

  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          // So that a number in an unknown field is written back as it was read.
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Values() {}

  static ByteSequence encode(Instance instance) {
    return json(StoredInstance.of(instance));
  }

  static Instance decodeInstance(InstanceKey key, ByteSequence value) {
    return JSON.readValue(value.getBytes(), StoredInstance.class).toInstance(key);
  }

  /** Encodes a report, with any unknown fields of the value that it replaces. */
  static ByteSequence encode(GatewayReport report, ByteSequence replaced) {
    StoredReport next = StoredReport.of(report);
    try {
      return json(next.withUnknownsOf(JSON.readValue(replaced.getBytes(), StoredReport.class)));
    } catch (RuntimeException absentOrUnreadable) {
      return json(next);
    }
  }

  static GatewayReport decodeReport(ByteSequence value) {
    return JSON.readValue(value.getBytes(), StoredReport.class).toReport();
  }

  static ByteSequence encode(Maintenance entry) {
    return json(StoredMaintenance.of(entry));
  }

  static Maintenance decodeMaintenance(String name, ByteSequence value) {
    return JSON.readValue(value.getBytes(), StoredMaintenance.class).toEntry(name);
  }

  static ByteSequence encode(Controllers.Role role) {
    return Keys.bytes(role.name());
  }

  static Controllers.Role decodeRole(ByteSequence value) {
    return Enums.getIfPresent(Controllers.Role.class, value.toString(UTF_8))
        .or(Controllers.Role.UNKNOWN);
  }

  static ByteSequence json(Object stored) {
    return ByteSequence.from(JSON.writeValueAsBytes(stored));
  }
}
