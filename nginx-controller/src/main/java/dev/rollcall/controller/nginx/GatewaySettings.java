package dev.rollcall.controller.nginx;

import java.util.Locale;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the gateway routes.
 *
 * @param domain the host {@code SERVICE.domain} leads to that service
 * @param automaticRoutes whether every service is reachable by its name, or only through declared
 *     routes
 * @param exportServices whether each service gets a Kubernetes Service that leads to the gateway
 * @param verifyTls whether https instances are verified, unless their service's defaults say
 */
@ConfigurationProperties("rollcall.gateway")
public record GatewaySettings(
    @DefaultValue("localhost") String domain,
    @DefaultValue("true") boolean automaticRoutes,
    boolean exportServices,
    @DefaultValue("true") boolean verifyTls) {
  public GatewaySettings {
    domain = domain.strip().toLowerCase(Locale.ROOT);
    if (!domain.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
      throw new IllegalArgumentException(
          "rollcall.gateway.domain must be a DNS name, such as apps.example.com, not '"
              + domain
              + "'");
    }
  }

  /** Whether callers can reach a service by its name, with no declared route. */
  public boolean routesByName() {
    return automaticRoutes || exportServices;
  }
}
