package dev.rollcall.controller.folder;

import static java.util.stream.Collectors.toMap;

import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.controller.platform.Leadership;
import dev.rollcall.controller.platform.Publisher;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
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

  @Bean(initMethod = "start")
  RouteFolder routes(
      FolderSettings settings, Leadership leadership, Clock clock, MeterRegistry meters) {
    RouteFolder routes =
        new RouteFolder(
            settings.routes().toPath(),
            settings.upstreams().toPath().resolve(".routes.json"),
            leadership,
            clock);
    Gauge.builder("rollcall.route.problems", routes::problemCount)
        .description("Declared routes that are invalid or in conflict")
        .register(meters);
    return routes;
  }

  @Bean
  Gateways gateways(FolderSettings settings) {
    Map<String, URI> byName =
        settings.gateways().stream().distinct().collect(toMap(URI::getAuthority, url -> url));
    return () -> byName;
  }
}
