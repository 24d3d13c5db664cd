package dev.rollcall.controller.folder;

import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.InstallationSettings;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.PoolSettings;
import dev.rollcall.controller.platform.SiteSettings;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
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
  LocalPools pools(
      FolderSettings settings,
      GatewaySettings usual,
      SiteSettings site,
      PoolSettings others,
      Leadership leadership) {
    return FolderPools.of(settings, usual, site, others, leadership::isLeader);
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

    Gauge.builder("rollcall.route.problems", () -> routes.problems().size())
        .description("Declared routes that are invalid or in conflict")
        .register(meters);
    return routes;
  }

  @Bean
  Loop routeReader(RouteFolder routes, Leadership leadership) {
    return new Loop("Reading route files", leadership.only(routes::poll));
  }

  @Bean
  Installation installation(FolderSettings settings, InstallationSettings given) {
    return given.or(new FolderInstallation(settings.upstreams().toPath()));
  }
}
