package dev.rollcall.core.catalog;

import reactor.core.publisher.Mono;

/** What controllers keep in the store about themselves and the gateways. */
public interface ControllerRecords {
  Mono<Void> report(GatewayReport report);

  /** Lists a controller as running for the next few seconds. */
  Mono<Void> announce(String controller, Controllers.Role role);

  /** Takes the path of a heartbeat to the store's leader and back, and changes nothing. */
  Mono<Void> canaryHeartbeat();
}
