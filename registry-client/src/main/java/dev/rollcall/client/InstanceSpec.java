package dev.rollcall.client;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** What to register. Immutable. The registry checks the values, and the client logs a refusal. */
public final class InstanceSpec {
  private final String service;
  private final String id;
  private final Duration ttl;
  private final Status status;
  private final Map<String, Object> fields;

  private InstanceSpec(Builder builder) {
    this.service = builder.service;
    this.id = builder.id;
    this.ttl = builder.ttl;
    this.status = builder.status;
    this.fields = Map.copyOf(builder.fields);
  }

  /** Starts a builder for an instance that others can reach at a host and port. */
  public static Builder builder(String service, String host, int port) {
    return new Builder(service, host, port);
  }

  String service() {
    return service;
  }

  String id() {
    return id;
  }

  Duration ttl() {
    return ttl;
  }

  Status status() {
    return status;
  }

  Map<String, Object> body(Status current) {
    Map<String, Object> body = new HashMap<>(fields);
    body.put("status", current.name());
    body.put("ttlSeconds", ttl.toSeconds());
    return body;
  }

  /** Configures an {@link InstanceSpec}. */
  public static final class Builder {
    private final String service;
    private final Map<String, Object> fields = new HashMap<>();
    private final Map<String, Object> checkTarget = new HashMap<>();
    private Map<String, Object> check = Map.of();
    private String id;
    private Duration ttl = ofSeconds(10);
    private Status status = Status.UP;

    private Builder(String service, String host, int port) {
      this.service = requireText("service", service);
      this.id = requireText("host", host) + ":" + port;
      fields.put("host", host);
      fields.put("port", port);
    }

    /** Sets the id; {@code host:port} by default. */
    public Builder id(String id) {
      this.id = requireText("id", id);
      return this;
    }

    /** Sets {@code http}, the default, {@code grpc} or {@code tcp}. */
    public Builder protocol(String protocol) {
      return with("protocol", protocol);
    }

    /** Sets {@code http}, the default, or {@code https}. */
    public Builder scheme(String scheme) {
      return with("scheme", scheme);
    }

    /** Sets the name that the gateway verifies its certificate for; the host by default. */
    public Builder tlsName(String tlsName) {
      return with("tlsName", tlsName);
    }

    /** Sets how long the instance outlives its last heartbeat: whole seconds, 10 by default. */
    public Builder ttl(Duration ttl) {
      if (ttl.toSeconds() < 2) {
        throw new IllegalArgumentException("ttl must be at least 2 s, not " + ttl);
      }
      this.ttl = ofSeconds(ttl.toSeconds());
      return this;
    }

    /** Sets the first status; {@code UP} by default. */
    public Builder status(Status status) {
      this.status = requireNonNull(status);
      return this;
    }

    /** Sets the share of traffic; 1 by default, and 0 takes none. */
    public Builder weight(int weight) {
      return with("weight", weight);
    }

    /** Sets the zone. */
    public Builder zone(String zone) {
      return with("zone", zone);
    }

    /** Sets the version. */
    public Builder version(String version) {
      return with("version", version);
    }

    /** Sets the metadata. */
    public Builder metadata(Map<String, String> metadata) {
      return with("metadata", Map.copyOf(metadata));
    }

    /**
     * Asks the controller to probe a path, and to withhold traffic after {@code threshold}
     * failures.
     */
    public Builder healthCheck(String path, Duration interval, int threshold) {
      return withCheck(
          Map.of("path", path, "intervalSeconds", interval.toSeconds(), "threshold", threshold));
    }

    /** Asks for a health check that needs no path: of the type {@code grpc} or {@code tcp}. */
    public Builder healthCheckOfType(String type, Duration interval, int threshold) {
      return withCheck(
          Map.of("type", type, "intervalSeconds", interval.toSeconds(), "threshold", threshold));
    }

    /** Sends the health check to another port, such as a management port. */
    public Builder healthCheckPort(int port) {
      checkTarget.put("port", port);
      return withCheck(check);
    }

    /** Has a health check of the type {@code grpc} ask about one service, not the whole server. */
    public Builder healthCheckService(String service) {
      checkTarget.put("service", requireText("service", service));
      return withCheck(check);
    }

    /** Builds the spec. */
    public InstanceSpec build() {
      return new InstanceSpec(this);
    }

    private Builder withCheck(Map<String, Object> next) {
      check = next;
      Map<String, Object> whole = new HashMap<>(check);
      whole.putAll(checkTarget);
      return with("healthCheck", whole);
    }

    private Builder with(String field, Object value) {
      fields.put(field, requireNonNull(value, field));
      return this;
    }

    private static String requireText(String name, String value) {
      if (value.isBlank()) {
        throw new IllegalArgumentException(name + " must not be blank");
      }
      return value.strip();
    }
  }
}
