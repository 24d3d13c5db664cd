package dev.rollcall.core.gateway;

import reactor.core.publisher.Mono;

/** Stores the report on the gateways, which every snapshot then shows. */
public interface GatewayReports {
  Mono<Void> store(GatewayReport report);
}
