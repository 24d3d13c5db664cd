package dev.rollcall.controller.nginx;

import java.util.Locale;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the gateway routes.
 *
 * @param domain the host {@code SERVICE.domain} leads to that service
 */
@ConfigurationProperties("rollcall.gateway")
public record GatewaySettings(@DefaultValue("localhost") String domain) {
  public GatewaySettings {
    domain = domain.strip().toLowerCase(Locale.ROOT);
    if (!domain.matches("[a-z0-9]([a-z0-9.-]*[a-z0-9])?")) {
      throw new IllegalArgumentException(
          "rollcall.gateway.domain must be a DNS name, such as apps.example.com, not '"
              + domain
              + "'");
    }
  }
}
