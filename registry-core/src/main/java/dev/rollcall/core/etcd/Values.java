package dev.rollcall.core.etcd;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import io.etcd.jetcd.ByteSequence;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON of Rollcall's values. It is a storage format: see docs/storage.md before changing it.
 */
final class Values {
  // Unknown fields are skipped, so that an older replica can read what a newer one wrote.
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .build();

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  private record StoredInstance(
      Scheme scheme,
      String host,
      @Nullable String address,
      int port,
      int ttlSeconds,
      int resumeSeconds,
      Status status,
      int weight,
      @Nullable String zone,
      @Nullable String version,
      @JsonInclude(value = JsonInclude.Include.NON_EMPTY, content = JsonInclude.Include.ALWAYS)
          @Nullable Map<String, String> metadata,
      @Nullable StoredCheck healthCheck,
      @JsonInclude(value = JsonInclude.Include.NON_EMPTY, content = JsonInclude.Include.ALWAYS)
          @Nullable Map<String, String> extras,
      @Nullable Status override,
      Health health,
      long registeredAtMillis) {}

  private record StoredCheck(String path, int intervalSeconds, int threshold) {}

  private record StoredReport(
      String epoch, long confirmed, long publishedGeneration, List<StoredGateway> gateways) {}

  private record StoredGateway(String name, boolean reachable, long generation, long reached) {}

  private Values() {}

  static ByteSequence encode(Instance instance) {
    Registration registration = instance.registration();
    Endpoint endpoint = instance.endpoint();
    Traits traits = instance.traits();
    HealthCheck check = registration.healthCheck();
    return json(
        new StoredInstance(
            endpoint.scheme(),
            endpoint.host(),
            endpoint.address(),
            endpoint.port(),
            registration.lifetime().ttlSeconds(),
            registration.lifetime().resumeSeconds(),
            registration.status(),
            traits.weight(),
            traits.zone(),
            traits.version(),
            traits.metadata(),
            check == null
                ? null
                : new StoredCheck(check.path(), check.intervalSeconds(), check.threshold()),
            registration.extras(),
            instance.override(),
            instance.health(),
            instance.registeredAt().toEpochMilli()));
  }

  static Instance decodeInstance(InstanceKey key, ByteSequence value) {
    StoredInstance stored = JSON.readValue(value.getBytes(), StoredInstance.class);
    StoredCheck check = stored.healthCheck();
    Registration registration =
        new Registration(
            new Endpoint(
                requireNonNull(stored.scheme()),
                requireNonNull(stored.host()),
                stored.address(),
                stored.port()),
            new Lifetime(stored.ttlSeconds(), stored.resumeSeconds()),
            requireNonNull(stored.status()),
            new Traits(
                stored.weight(),
                stored.zone(),
                stored.version(),
                requireNonNullElse(stored.metadata(), Map.of())),
            check == null
                ? null
                : new HealthCheck(check.path(), check.intervalSeconds(), check.threshold()),
            requireNonNullElse(stored.extras(), Map.of()));
    return new Instance(
        key,
        registration,
        stored.override(),
        requireNonNull(stored.health()),
        Instant.ofEpochMilli(stored.registeredAtMillis()));
  }

  static ByteSequence encode(GatewayReport report) {
    return json(
        new StoredReport(
            report.confirmed().epoch(),
            report.confirmed().number(),
            report.publishedGeneration(),
            report.gateways().stream()
                .map(
                    each ->
                        new StoredGateway(
                            each.name(), each.reachable(), each.generation(), each.reached()))
                .toList()));
  }

  static GatewayReport decodeReport(ByteSequence value) {
    StoredReport stored = JSON.readValue(value.getBytes(), StoredReport.class);
    return new GatewayReport(
        stored.publishedGeneration(),
        new Revision(stored.epoch(), stored.confirmed()),
        stored.gateways().stream()
            .map(
                each ->
                    new GatewayReport.Gateway(
                        each.name(), each.reachable(), each.generation(), each.reached()))
            .toList());
  }

  private static ByteSequence json(Object stored) {
    return ByteSequence.from(JSON.writeValueAsBytes(stored));
  }
}
