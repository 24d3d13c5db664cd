package dev.rollcall.controller.declared;

import dev.rollcall.controller.platform.Installation;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whose declared instances a controller keeps.
 *
 * @param installation a name in place of the one that the platform gives
 */
@ConfigurationProperties("rollcall.declared")
record DeclaredSettings(@DefaultValue("") String installation) {
  String nameOf(Installation platform) {
    return installation.isBlank() ? platform.name() : installation.strip();
  }
}
