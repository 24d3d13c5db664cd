package dev.rollcall.controller.nginx;

import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.text.NamePatterns;

/**
 * What one pool of gateways serves, and how.
 *
 * @param domain the host {@code SERVICE.domain} leads to that service
 * @param automatic the services that have automatic routes
 * @param exportsServices whether it has a port for every service's Kubernetes Service
 * @param verifyTls whether https instances are verified, unless their service's defaults say
 * @param countsRequests whether it tells the controller of its requests
 */
public record Exposure(
    String pool,
    String domain,
    NamePatterns automatic,
    boolean exportsServices,
    boolean verifyTls,
    boolean countsRequests) {

  public static Exposure ofDefaultPool(GatewaySettings settings) {
    return new Exposure(
        PoolNames.DEFAULT,
        settings.domain(),
        settings.automaticRoutes() ? NamePatterns.ALL : NamePatterns.NONE,
        settings.exportServices(),
        settings.verifyTls(),
        settings.trafficMetrics());
  }

  /** The services that callers reach by their names, with no declared route. */
  public NamePatterns byName() {
    return exportsServices ? NamePatterns.ALL : automatic;
  }

  /** Every service to which it sends requests. */
  public NamePatterns services(RouteTable table) {
    return byName()
        .plus(new NamePatterns(table.routesIn(pool).stream().map(Route::service).toList()));
  }

  boolean hasAutomaticRoutes() {
    return !automatic.equals(NamePatterns.NONE);
  }
}
