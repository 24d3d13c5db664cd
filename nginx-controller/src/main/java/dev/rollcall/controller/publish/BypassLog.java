package dev.rollcall.controller.publish;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.core.routes.RouteTable;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Points out each split that callers can get around, once. */
@Component
final class BypassLog implements PublicationListener {
  private static final Logger log = LoggerFactory.getLogger(BypassLog.class);

  private final GatewaySettings settings;
  private RouteTable seen = RouteTable.EMPTY;

  BypassLog(GatewaySettings settings) {
    this.settings = settings;
  }

  @Override
  public void published(Publication publication) {
    if (!publication.routes().equals(seen)) {
      Sets.difference(warnings(publication.routes()), warnings(seen)).forEach(log::warn);
      seen = publication.routes();
    }
  }

  private Set<String> warnings(RouteTable table) {
    return table.routes().stream()
        .flatMap(
            route ->
                table
                    .bypassOf(route, settings.routesByName())
                    .map(why -> "The route " + route.name() + " is in force. " + why)
                    .stream())
        .collect(toSet());
  }
}
