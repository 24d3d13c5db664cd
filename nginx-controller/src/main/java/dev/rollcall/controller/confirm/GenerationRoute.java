package dev.rollcall.controller.confirm;

import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.gateway.Pools;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Tells a new gateway which generation to reach before it takes traffic. */
@Configuration(proxyBeanMethods = false)
class GenerationRoute {
  /** The generation is read from the report in etcd, so that a standby can answer too. */
  @Bean
  RouterFunction<ServerResponse> generation(Catalog catalog, Installation installation) {
    return RouterFunctions.route()
        .GET(
            "/generation",
            request ->
                Mono.fromCallable(installation::name)
                    .subscribeOn(Schedulers.boundedElastic())
                    .filter(name -> catalog.isLoaded() && !catalog.snapshot().isStale())
                    .mapNotNull(
                        name ->
                            find(
                                catalog.snapshot().pools(),
                                name,
                                request.queryParam("pool").orElse(PoolReport.DEFAULT)))
                    .flatMap(
                        pool ->
                            ServerResponse.ok()
                                .bodyValue(String.valueOf(pool.progress().publishedGeneration())))
                    .switchIfEmpty(ServerResponse.status(HttpStatus.SERVICE_UNAVAILABLE).build()))
        .build();
  }

  private static @Nullable PoolReport find(Pools pools, String installation, String pool) {
    return pools
        .find(installation, pool)
        .or(() -> pools.find(PoolReport.UNNAMED, pool))
        .orElse(null);
  }
}
