package dev.rollcall.controller.confirm;

import dev.rollcall.core.catalog.Catalog;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Tells a new gateway which generation to reach before it takes traffic. */
@Configuration(proxyBeanMethods = false)
class GenerationRoute {
  /** The generation is read from the report in etcd, so that a standby can answer too. */
  @Bean
  RouterFunction<ServerResponse> generation(Catalog catalog) {
    return RouterFunctions.route()
        .GET(
            "/generation",
            request ->
                catalog.isLoaded() && !catalog.snapshot().isStale()
                    ? ServerResponse.ok()
                        .bodyValue(
                            String.valueOf(catalog.snapshot().gateways().publishedGeneration()))
                    : ServerResponse.status(HttpStatus.SERVICE_UNAVAILABLE).build())
        .build();
  }
}
