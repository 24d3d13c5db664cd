package dev.rollcall.controller.nginx;

import dev.rollcall.core.routes.Auth;
import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.text.NamePatterns;
import java.util.stream.Stream;

/**
 * What one pool of gateways serves, and how.
 *
 * @param domain the host {@code SERVICE.domain} leads to that service
 * @param automatic the services that have automatic routes
 * @param exportsServices whether it has a port for every service's Kubernetes Service
 * @param forPeers the services that other sites may call
 * @param verifyTls whether https instances are verified, unless their service's defaults say
 * @param countsRequests whether it tells the controller of its requests
 */
public record Exposure(
    String pool,
    String domain,
    NamePatterns automatic,
    boolean exportsServices,
    NamePatterns forPeers,
    boolean verifyTls,
    boolean countsRequests) {

  public static Exposure ofDefaultPool(GatewaySettings settings) {
    return ofDefaultPool(settings, NamePatterns.NONE);
  }

  public static Exposure ofDefaultPool(GatewaySettings settings, NamePatterns forPeers) {
    return new Exposure(
        PoolNames.DEFAULT,
        settings.domain(),
        settings.automaticRoutes() ? NamePatterns.ALL : NamePatterns.NONE,
        settings.exportServices(),
        forPeers,
        settings.verifyTls(),
        settings.trafficMetrics());
  }

  /** The services that callers reach by their names, with no declared route. */
  public NamePatterns byName() {
    return exportsServices ? NamePatterns.ALL : automatic;
  }

  /** Every service to which it sends requests, those of its routes' auth included. */
  public NamePatterns services(RouteTable table) {
    NamePatterns byName = byName().plus(forPeers);
    Stream<String> needed =
        table.routes().stream()
            .filter(
                route ->
                    route.holdsDefaults()
                        ? byName.matches(route.service())
                        : route.pools().contains(pool))
            .flatMap(
                route ->
                    Stream.concat(
                        Stream.of(route.service()),
                        table.checksOf(route).stream().map(Auth::service)));
    return byName.plus(new NamePatterns(needed.filter(name -> !byName.matches(name)).toList()));
  }

  boolean hasAutomaticRoutes() {
    return !automatic.equals(NamePatterns.NONE);
  }
}
