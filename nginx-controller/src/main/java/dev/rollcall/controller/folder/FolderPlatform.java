package dev.rollcall.controller.folder;

import static java.util.stream.Collectors.toMap;

import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.controller.platform.Publisher;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Wires the controller to a folder and a fixed list of gateways. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty(
    name = "rollcall.kubernetes.enabled",
    havingValue = false,
    matchIfMissing = true)
class FolderPlatform {
  @Bean
  Publisher publisher(FolderSettings settings) {
    return new FilePublisher(settings.upstreams().toPath());
  }

  @Bean
  FolderLock leadership(FolderSettings settings) throws IOException {
    return new FolderLock(settings.upstreams().toPath());
  }

  @Bean
  Gateways gateways(FolderSettings settings) {
    Map<String, URI> byName =
        settings.gateways().stream().distinct().collect(toMap(URI::getAuthority, url -> url));
    return () -> byName;
  }
}
