package dev.rollcall.controller.nginx;

import java.util.Locale;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the default pool routes.
 *
 * @param domain the host {@code SERVICE.domain} leads to that service
 * @param automaticRoutes whether every service is reachable by its name, or only through declared
 *     routes
 * @param exportServices whether each service gets a Kubernetes Service that leads to the gateway
 * @param verifyTls whether https instances are verified, unless their service's defaults say
 * @param trafficMetrics whether the gateways tell the controller of their requests
 */
@ConfigurationProperties("rollcall.gateway")
public record GatewaySettings(
    @DefaultValue("localhost") String domain,
    @DefaultValue("true") boolean automaticRoutes,
    boolean exportServices,
    @DefaultValue("true") boolean verifyTls,
    @DefaultValue("true") boolean trafficMetrics) {

  public GatewaySettings {
    domain = requireDomain("rollcall.gateway.domain", domain);
  }

  /** Gives it in lower case, or throws an error that names the setting. */
  public static String requireDomain(String setting, String text) {
    String domain = text.strip().toLowerCase(Locale.ROOT);
    if (!domain.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
      throw new IllegalArgumentException(
          setting + " must be a DNS name, such as apps.example.com, not '" + domain + "'");
    }
    return domain;
  }
}
