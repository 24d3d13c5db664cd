package dev.rollcall.core.catalog;

import reactor.core.publisher.Mono;

/** What controllers keep in the store about themselves and the gateways. */
public interface ControllerRecords {
  Mono<Void> report(GatewayReport report);

  /** Lists a controller as running for the next few seconds. */
  Mono<Void> announce(String controller);

  /** Renews a controller's entry the way a heartbeat renews an instance; false if there is none. */
  Mono<Boolean> renew(String controller);
}
