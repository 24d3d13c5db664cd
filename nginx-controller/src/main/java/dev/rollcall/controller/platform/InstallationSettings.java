package dev.rollcall.controller.platform;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whose pools and declared instances a controller keeps.
 *
 * @param installation a name in place of the one that the platform gives
 */
@ConfigurationProperties("rollcall.declared")
public record InstallationSettings(@DefaultValue("") String installation) {

  public Installation or(Installation platform) {
    return installation.isBlank() ? platform : installation::strip;
  }
}
