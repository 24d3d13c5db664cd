package dev.rollcall.core.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Enums;
import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Ejection;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.Unknowns;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An instance as etcd holds it. It is a storage format: see docs/storage.md. Enums are texts here,
 * because a later release may store a value that this one lacks.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record StoredInstance(
    @Nullable String protocol,
    String scheme,
    String host,
    @Nullable String address,
    int port,
    @Nullable String tlsName,
    int ttlSeconds,
    int resumeSeconds,
    String status,
    int weight,
    @Nullable String zone,
    @Nullable String version,
    @JsonInclude(value = JsonInclude.Include.NON_EMPTY, content = JsonInclude.Include.ALWAYS)
        @Nullable Map<String, String> metadata,
    @Nullable Check healthCheck,
    @JsonInclude(value = JsonInclude.Include.NON_EMPTY, content = JsonInclude.Include.ALWAYS)
        @Nullable Map<String, String> extras,
    @Nullable String template,
    @Nullable String override,
    String health,
    @Nullable Boolean probesTimeOut,
    @Nullable String failureCause,
    @Nullable Long failingSinceMillis,
    @Nullable Ejected ejection,
    @Nullable String keptFor,
    @Nullable Long keptSinceMillis,
    long registeredAtMillis,
    @JsonAnySetter @JsonAnyGetter Map<String, JsonNode> unknown) {

  private static final String OWNER_OBJECT = "owner.object";
  private static final String OWNER_UID = "owner.uid";
  private static final String OWNER_INSTALLATION = "owner.installation";

  record Check(
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String type,
      String path,
      int intervalSeconds,
      int threshold,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer port,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String service,
      @JsonAnySetter @JsonAnyGetter Map<String, JsonNode> unknown) {}

  record Ejected(
      long sinceMillis,
      long seconds,
      long failures,
      long tries,
      String cause,
      String installation) {
    static Ejected of(Ejection mark) {
      return new Ejected(
          mark.since().toEpochMilli(),
          mark.length().toSeconds(),
          mark.failures(),
          mark.tries(),
          mark.cause(),
          mark.installation());
    }

    Ejection toEjection() {
      return new Ejection(
          Instant.ofEpochMilli(sinceMillis),
          Duration.ofSeconds(seconds),
          failures,
          tries,
          cause,
          installation);
    }
  }

  static StoredInstance of(Instance instance) {
    Registration registration = instance.registration();
    Endpoint endpoint = instance.endpoint();
    Traits traits = instance.traits();
    HealthCheck check = registration.healthCheck();
    Kept kept = instance.kept();
    HealthFailure failure = instance.healthFailure();

    boolean timingOut = instance.health() == Health.TIMING_OUT;
    Unknowns unknowns = instance.unknowns();
    Map<String, String> values = unknowns.values();
    return new StoredInstance(
        write("protocol", endpoint.protocol(), values),
        values.getOrDefault("scheme", endpoint.scheme().name()),
        endpoint.host(),
        endpoint.address(),
        endpoint.port(),
        endpoint.tlsName(),
        registration.lifetime().ttlSeconds(),
        registration.lifetime().resumeSeconds(),
        values.getOrDefault("status", registration.status().name()),
        traits.weight(),
        traits.zone(),
        traits.version(),
        traits.metadata(),
        check == null
            ? null
            : new Check(
                write("type", check.type(), values),
                check.path(),
                check.intervalSeconds(),
                check.threshold(),
                check.port(),
                check.service(),
                toJson(unknowns.checkFields())),
        extrasOf(registration),
        instance.owner().map(Owner::template).orElse(null),
        instance.override() == null
            ? null
            : values.getOrDefault("override", instance.override().name()),
        values.getOrDefault("health", (timingOut ? Health.PASSING : instance.health()).name()),
        timingOut ? true : null,
        failure == null ? null : failure.cause(),
        failure == null ? null : failure.since().toEpochMilli(),
        instance.ejection() == null ? null : Ejected.of(instance.ejection()),
        kept == null ? null : kept.cause().name(),
        kept == null ? null : kept.since().toEpochMilli(),
        instance.registeredAt().toEpochMilli(),
        toJson(unknowns.fields()));
  }

  Instance toInstance(InstanceKey key) {
    Map<String, String> values = new HashMap<>();
    Registration registration =
        new Registration(
            new Endpoint(
                read("protocol", protocol, values),
                read("scheme", scheme, Scheme.UNKNOWN, values),
                requireNonNull(host),
                address,
                port,
                tlsName),
            new Lifetime(ttlSeconds, resumeSeconds),
            read("status", status, Status.UNKNOWN, values),
            new Traits(weight, zone, version, shared(metadata)),
            healthCheck == null
                ? null
                : new HealthCheck(
                    read("type", healthCheck.type, values),
                    healthCheck.path,
                    healthCheck.intervalSeconds,
                    healthCheck.threshold,
                    healthCheck.port,
                    healthCheck.service),
            owner() == null ? shared(extras) : Map.of(),
            owner());
    Status knownOverride =
        override == null ? null : read("override", override, Status.UNKNOWN, values);
    Health knownHealth = read("health", health, Health.UNKNOWN, values);
    return new Instance(
        key,
        registration,
        knownOverride,
        knownHealth == Health.PASSING && Boolean.TRUE.equals(probesTimeOut)
            ? Health.TIMING_OUT
            : knownHealth,
        failureCause == null || failingSinceMillis == null
            ? null
            : new HealthFailure(failureCause, Instant.ofEpochMilli(failingSinceMillis)),
        ejection == null ? null : ejection.toEjection(),
        kept(),
        Instant.ofEpochMilli(registeredAtMillis),
        new Unknowns(
            toText(unknown), healthCheck == null ? Map.of() : toText(healthCheck.unknown), values),
        List.of(),
        null);
  }

  /** Only release 0.2.0 marked an instance in its record. */
  private @Nullable Kept kept() {
    return keptFor == null
        ? null
        : StoredKept.toKept(keptFor, requireNonNullElse(keptSinceMillis, 0L), null);
  }

  private @Nullable Owner owner() {
    return extras == null || !extras.containsKey(OWNER_OBJECT)
        ? null
        : new Owner(
            extras.get(OWNER_OBJECT),
            extras.getOrDefault(OWNER_UID, ""),
            extras.getOrDefault(OWNER_INSTALLATION, ""),
            template);
  }

  private static Map<String, String> extrasOf(Registration registration) {
    Owner owner = registration.owner();
    return owner == null
        ? registration.extras()
        : Map.of(
            OWNER_OBJECT,
            owner.object(),
            OWNER_UID,
            owner.uid(),
            OWNER_INSTALLATION,
            owner.installation());
  }

  /** HTTP is the default, and is left out. */
  private static @Nullable String write(
      String field, Protocol protocol, Map<String, String> unknownValues) {
    return protocol == Protocol.HTTP ? null : unknownValues.getOrDefault(field, protocol.name());
  }

  private static Protocol read(
      String field, @Nullable String text, Map<String, String> unknownValues) {
    return text == null ? Protocol.HTTP : read(field, text, Protocol.UNKNOWN, unknownValues);
  }

  /** Gives the constant that a text names, or else {@code unknown} and notes the text. */
  private static <E extends Enum<E>> E read(
      String field, String text, E unknown, Map<String, String> unknownValues) {
    E known = Enums.getIfPresent(unknown.getDeclaringClass(), text).orNull();
    if (known == null) {
      unknownValues.put(field, text);
    }
    return requireNonNullElse(known, unknown);
  }

  /** Thousands of instances have the same values, such as Eureka's defaults. */
  private static Map<String, String> shared(@Nullable Map<String, String> texts) {
    return texts == null ? Map.of() : Maps.transformValues(texts, String::intern);
  }

  private static Map<String, String> toText(Map<String, JsonNode> fields) {
    return Maps.transformValues(fields, Values.JSON::writeValueAsString);
  }

  private static Map<String, JsonNode> toJson(Map<String, String> fields) {
    return Maps.transformValues(fields, Values.JSON::readTree);
  }
}
