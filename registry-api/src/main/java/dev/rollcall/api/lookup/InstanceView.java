package dev.rollcall.api.lookup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.catalog.Ejection;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Exclusion;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.TrialMark;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An instance as the native API shows it. */
public record InstanceView(
    String id,
    String host,
    int port,
    @Nullable String address,
    String protocol,
    String scheme,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String tlsName,
    int ttlSeconds,
    Status status,
    int weight,
    @Nullable String zone,
    @Nullable String version,
    Map<String, String> metadata,
    @Nullable Check healthCheck,
    String source,
    @Nullable String owner,
    @Nullable Status override,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> maintenance,
    Health health,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable HealthFailure healthFailure,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Ejected ejection,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Trial canary,
    boolean kept,
    @Nullable KeepReason keptFor,
    @Nullable Instant keptUntil,
    boolean routable,
    List<Reason> reasons) {

  /** A declared health check. */
  public record Check(
      String type,
      @Nullable String path,
      int intervalSeconds,
      int threshold,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer port,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String service) {
    static Check of(HealthCheck check) {
      return new Check(
          check.type().lowerCase(),
          check.type() == Protocol.HTTP ? check.path() : null,
          check.intervalSeconds(),
          check.threshold(),
          check.port(),
          check.service());
    }
  }

  /** An ejection that holds. */
  public record Ejected(Instant since, Instant until, long failures, long tries, String cause) {
    static Ejected of(Ejection mark) {
      return new Ejected(mark.since(), mark.until(), mark.failures(), mark.tries(), mark.cause());
    }
  }

  /** Where its version stands, until that has passed its service's canary. */
  public record Trial(String version, TrialMark.Kind state, String message) {}

  /** Why the instance is not routable. */
  public record Reason(Exclusion code, String message) {}

  public static InstanceView of(Service service, Instance instance) {
    Registration registration = instance.registration();
    Endpoint endpoint = instance.endpoint();
    Traits traits = instance.traits();
    HealthCheck check = registration.healthCheck();
    Kept kept = instance.kept();
    TrialMark mark = instance.trial();
    List<Reason> reasons =
        service.exclusions(instance).stream()
            .map(each -> new Reason(each, explain(each, instance)))
            .toList();
    return new InstanceView(
        instance.key().id(),
        endpoint.host(),
        endpoint.port(),
        endpoint.address(),
        endpoint.protocol().lowerCase(),
        endpoint.scheme().lowerCase(),
        endpoint.tlsName(),
        registration.lifetime().ttlSeconds(),
        registration.status(),
        traits.weight(),
        traits.zone(),
        traits.version(),
        traits.metadata(),
        check == null ? null : Check.of(check),
        source(instance),
        instance.owner().map(Owner::object).orElse(null),
        instance.override(),
        instance.maintenance().stream().map(Maintenance::name).toList(),
        instance.health(),
        instance.healthFailure(),
        service.isEjected(instance) ? Ejected.of(requireNonNull(instance.ejection())) : null,
        mark == null ? null : new Trial(instance.trialVersion(), mark.kind(), mark.explanation()),
        kept != null,
        kept == null ? null : kept.cause(),
        kept == null ? null : kept.until(),
        reasons.isEmpty(),
        reasons);
  }

  private static String explain(Exclusion exclusion, Instance instance) {
    return switch (exclusion) {
      case MAINTENANCE ->
          instance.maintenance().stream()
              .map(Maintenance::toString)
              .collect(joining("; ", "It is in maintenance: ", ""));
      case EJECTED -> "It is ejected: " + requireNonNull(instance.ejection()).describe();
      case CANARY_FAILED -> requireNonNull(instance.trial()).explanation();
      default -> exclusion.explanation();
    };
  }

  /** Only Eureka's protocol gives a registration extras. */
  private static String source(Instance instance) {
    if (instance.owner().isPresent()) {
      return "declared";
    }
    return instance.registration().extras().isEmpty() ? "native" : "eureka";
  }
}
