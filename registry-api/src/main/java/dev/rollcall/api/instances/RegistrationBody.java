package dev.rollcall.api.instances;

import dev.rollcall.api.http.Bodies;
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
import dev.rollcall.core.input.Fields;
import java.util.List;
import java.util.Map;

/** Reads the body of a registration. */
final class RegistrationBody {
  static final List<Status> STATUSES =
      List.of(Status.UP, Status.STARTING, Status.DOWN, Status.OUT_OF_SERVICE);

  private static final List<String> FIELDS =
      List.of(
          "host",
          "port",
          "protocol",
          "scheme",
          "ttlSeconds",
          "status",
          "weight",
          "zone",
          "version",
          "metadata",
          "healthCheck");
  private static final List<String> ANSWER_ONLY =
      List.of(
          "id", "address", "override", "health", "kept", "keptFor", "routable", "reasons", "stale");

  private final Fields fields;

  RegistrationBody(byte[] body) {
    this.fields = Fields.of("body", Bodies.parseJson(body)).allowOnly(FIELDS, ANSWER_ONLY);
  }

  String host() {
    return fields.text("host").orElseThrow(() -> fields.missing("host"));
  }

  Registration at(String address) {
    int port = fields.integer("port").orElseThrow(() -> fields.missing("port"));
    Limits.requireBetween("port", port, 1, 65_535);
    return new Registration(
        new Endpoint(
            fields.choice("protocol", Protocol.KNOWN).orElse(Protocol.HTTP),
            fields.choice("scheme", List.of(Scheme.HTTP, Scheme.HTTPS)).orElse(Scheme.HTTP),
            host(),
            address,
            port),
        Lifetime.ofTtl(fields.integer("ttlSeconds").orElse(Lifetime.DEFAULT_TTL_SECONDS)),
        fields.choice("status", STATUSES).orElse(Status.UP),
        new Traits(
            fields.integer("weight").orElse(1),
            fields.text("zone").orElse(null),
            fields.text("version").orElse(null),
            fields.texts("metadata")),
        fields.object("healthCheck").map(RegistrationBody::healthCheck).orElse(null),
        Map.of());
  }

  private static HealthCheck healthCheck(Fields check) {
    check.allowOnly(List.of("type", "path", "intervalSeconds", "threshold"), List.of());
    Protocol type = check.choice("type", Protocol.KNOWN).orElse(Protocol.HTTP);
    if (type != Protocol.HTTP && check.text("path").isPresent()) {
      throw new InvalidInputException(
          "healthCheck.path", "is only for the type http, not " + type.lowerCase());
    }
    String path =
        type == Protocol.HTTP ? check.text("path").orElseThrow(() -> check.missing("path")) : "/";
    return new HealthCheck(
        type,
        path.startsWith("/") || path.contains("://") ? path : "/" + path,
        check.integer("intervalSeconds").orElse(HealthCheck.DEFAULT_INTERVAL_SECONDS),
        check.integer("threshold").orElse(HealthCheck.DEFAULT_THRESHOLD));
  }
}
