package dev.rollcall.controller.presence;

import java.net.URI;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The registry as instances reach it. It counts as down when none of these URLs works. */
@ConfigurationProperties("rollcall.guard")
record RegistryCheckSettings(@DefaultValue("http://127.0.0.1:8761") List<URI> registryUrls) {
  RegistryCheckSettings {
    if (registryUrls.isEmpty() || registryUrls.stream().anyMatch(url -> url.getHost() == null)) {
      throw new IllegalArgumentException(
          "rollcall.guard.registry-urls must be URLs such as http://registry:8761, not "
              + registryUrls);
    }
  }
}
