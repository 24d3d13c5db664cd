package dev.rollcall.core.input;

import com.google.common.collect.ImmutableList;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.util.List;
import java.util.Map;

/** Reads what people write about an instance: in a request, a file or a pod's annotations. */
public final class RegistrationFields {
  public static final ImmutableList<Status> STATUSES =
      ImmutableList.of(Status.UP, Status.STARTING, Status.DOWN, Status.OUT_OF_SERVICE);

  public static final ImmutableList<String> NAMES =
      ImmutableList.of(
          "host",
          "port",
          "protocol",
          "scheme",
          "tlsName",
          "ttlSeconds",
          "status",
          "weight",
          "zone",
          "version",
          "metadata",
          "healthCheck");

  private RegistrationFields() {}

  /** The result has no address yet. Throws {@link InvalidInputException} for the first fault. */
  public static Registration read(Fields fields) {
    String host = fields.text("host").orElseThrow(() -> fields.missing("host"));
    int port = fields.integer("port").orElseThrow(() -> fields.missing("port"));
    Limits.requireBetween("port", port, 1, 65_535);
    return new Registration(
        new Endpoint(
            fields.choice("protocol", Protocol.KNOWN).orElse(Protocol.HTTP),
            fields.choice("scheme", List.of(Scheme.HTTP, Scheme.HTTPS)).orElse(Scheme.HTTP),
            host,
            null,
            port,
            fields.text("tlsName").orElse(null)),
        Lifetime.ofTtl(fields.integer("ttlSeconds").orElse(Lifetime.DEFAULT_TTL_SECONDS)),
        fields.choice("status", STATUSES).orElse(Status.UP),
        new Traits(
            fields.integer("weight").orElse(1),
            fields.text("zone").orElse(null),
            fields.text("version").orElse(null),
            fields.texts("metadata")),
        fields.object("healthCheck").map(RegistrationFields::healthCheck).orElse(null),
        Map.of());
  }

  private static HealthCheck healthCheck(Fields check) {
    check.allowOnly(
        List.of("type", "path", "port", "service", "intervalSeconds", "threshold"), List.of());
    Protocol type = check.choice("type", Protocol.KNOWN).orElse(Protocol.HTTP);
    if (type != Protocol.HTTP && check.text("path").isPresent()) {
      throw new InvalidInputException(
          "healthCheck.path", "is only for the type http, not " + type.lowerCase());
    }
    if (type != Protocol.GRPC && check.text("service").isPresent()) {
      throw new InvalidInputException(
          "healthCheck.service", "is only for the type grpc, not " + type.lowerCase());
    }
    String path =
        type == Protocol.HTTP ? check.text("path").orElseThrow(() -> check.missing("path")) : "/";
    return new HealthCheck(
        type,
        path.startsWith("/") || path.contains("://") ? path : "/" + path,
        check.integer("intervalSeconds").orElse(HealthCheck.DEFAULT_INTERVAL_SECONDS),
        check.integer("threshold").orElse(HealthCheck.DEFAULT_THRESHOLD),
        check.integer("port").orElse(null),
        check.text("service").orElse(null));
  }
}
