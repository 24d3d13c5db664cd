package dev.rollcall.spring;

import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Status;
import java.net.URI;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Works out what this application should register. */
final class SelfDescription {
  private final RollcallProperties.Self self;
  private final URI registry;
  private final Environment environment;
  private final @Nullable String service;

  SelfDescription(RollcallProperties properties, Environment environment) {
    this.self = properties.instance();
    this.registry = URI.create(properties.url().get(0).strip());
    this.environment = environment;
    this.service = given(self.service()).orElse(environment.getProperty("spring.application.name"));
  }

  /** Empty for an application that has no port. Call it once the web server has started. */
  Optional<InstanceSpec> spec(Status status) {
    Integer port =
        self.port() != null
            ? self.port()
            : environment.getProperty("local.server.port", Integer.class);
    if (port == null) {
      return Optional.empty();
    }
    String name =
        given(service)
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "Set spring.application.name or rollcall.instance.service: Rollcall needs a"
                            + " name to register"));
    InstanceSpec.Builder spec =
        InstanceSpec.builder(name, host(), port)
            .scheme(given(self.scheme()).orElseGet(this::serverScheme))
            .status(status)
            .ttl(self.ttl())
            .weight(self.weight())
            .metadata(self.metadata());
    given(self.id()).ifPresent(spec::id);
    given(self.protocol()).ifPresent(spec::protocol);
    given(self.tlsName()).ifPresent(spec::tlsName);
    given(self.zone()).ifPresent(spec::zone);
    given(self.version()).ifPresent(spec::version);
    RollcallProperties.Check check = self.healthCheck();
    given(check.path())
        .ifPresent(path -> spec.healthCheck(path, check.interval(), check.threshold()));
    given(check.type())
        .filter(type -> !type.strip().equalsIgnoreCase("http"))
        .ifPresent(type -> spec.healthCheckOfType(type, check.interval(), check.threshold()));
    Optional.ofNullable(check.port()).ifPresent(spec::healthCheckPort);
    given(check.service()).ifPresent(spec::healthCheckService);
    return Optional.of(spec.build());
  }

  private String host() {
    return given(self.host())
        .or(
            () ->
                given(environment.getProperty("server.address"))
                    .filter(bound -> !bound.matches("[0.:\\[\\]]+")))
        .orElseGet(() -> OwnAddress.towards(registry.getHost()));
  }

  private String serverScheme() {
    boolean hasKey =
        Stream.of("bundle", "key-store", "certificate")
            .anyMatch(key -> environment.containsProperty("server.ssl." + key));
    return hasKey && environment.getProperty("server.ssl.enabled", Boolean.class, true)
        ? "https"
        : "http";
  }

  private static Optional<String> given(@Nullable String value) {
    return Optional.ofNullable(value).filter(StringUtils::hasText);
  }
}
