package dev.rollcall.controller.publish;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.core.routes.RouteTable;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Points out each split or auth that callers can get around, and each pool that is missing, once.
 */
@Component
final class RouteWarnings implements PublicationListener {
  private static final Logger log = LoggerFactory.getLogger(RouteWarnings.class);

  private final LocalPools pools;
  private RouteTable seen = RouteTable.EMPTY;

  RouteWarnings(LocalPools pools) {
    this.pools = pools;
  }

  @Override
  public synchronized void published(Publication publication) {
    if (!publication.routes().equals(seen)) {
      Sets.difference(warnings(publication.routes()), warnings(seen)).forEach(log::warn);
      seen = publication.routes();
    }
  }

  private Set<String> warnings(RouteTable table) {
    return table.routes().stream()
        .flatMap(
            route ->
                Stream.concat(
                    table
                        .bypassOf(route, pools.reachesByName(route.service()))
                        .map(why -> "The route " + route.name() + " is in force. " + why)
                        .stream(),
                    pools
                        .lacksPoolOf(route)
                        .map(why -> "The route " + route.name() + " is not fully served. " + why)
                        .stream()))
        .collect(toSet());
  }
}
