package dev.rollcall.controller.folder;

import static java.util.stream.Collectors.toMap;

import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.Publisher;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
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
  Publisher publisher(FolderSettings settings, Leadership leadership) {
    return new FilePublisher(settings.upstreams().toPath(), leadership::isLeader);
  }

  @Bean
  Leadership leadership(FolderSettings settings, Supervisor supervisor, Catalog catalog)
      throws IOException {
    return new Leadership(
        "Locking the folder", new FolderLock(settings.upstreams().toPath()), supervisor, catalog);
  }

  @Bean
  RouteFolder routes(FolderSettings settings, Clock clock, MeterRegistry meters) {
    RouteFolder routes =
        new RouteFolder(settings.routes().toPath(), settings.upstreams().toPath(), clock);

    Gauge.builder("rollcall.route.problems", routes::problemCount)
        .description("Declared routes that are invalid or in conflict")
        .register(meters);
    return routes;
  }

  @Bean
  Loop routeReader(RouteFolder routes, Leadership leadership) {
    return new Loop("Reading route files", leadership.only(routes::poll));
  }

  @Bean
  Installation installation(FolderSettings settings) {
    return new FolderInstallation(settings.upstreams().toPath());
  }

  @Bean
  Gateways gateways(FolderSettings settings) {
    Map<String, Gateways.Gateway> byName =
        settings.gateways().stream()
            .distinct()
            .collect(toMap(URI::getAuthority, url -> new Gateways.Gateway(url, false)));
    return () -> byName;
  }
}
