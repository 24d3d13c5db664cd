package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.RouteSummary;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.writer.Journal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Posts the routes that are in force as a bulletin, and adds their changes to the history. */
@Component
final class RoutingPoster implements Looping, PublicationListener {
  private static final Duration CHECK_INTERVAL = ofSeconds(1);

  private record Posted(
      List<RouteSummary> routes, Map<String, String> closed, String epoch, Instant at) {}

  private final Catalog catalog;
  private final Bulletins bulletins;
  private final Journal journal;
  private final Installation installation;
  private final GatewaySettings settings;
  private final LocalPools pools;
  private final Stamps stamps;
  private final Loop loop;
  private volatile @Nullable RouteTable published;
  private @Nullable Posted posted;

  RoutingPoster(
      Catalog catalog,
      Bulletins bulletins,
      Journal journal,
      Installation installation,
      GatewaySettings settings,
      LocalPools pools,
      Stamps stamps,
      Leadership leadership) {
    this.catalog = catalog;
    this.bulletins = bulletins;
    this.journal = journal;
    this.installation = installation;
    this.settings = settings;
    this.pools = pools;
    this.stamps = stamps;
    this.loop = new Loop("Posting the routes", leadership.only(this::round, this::standBy));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  @Override
  public void published(Publication publication) {
    published = publication.routes();
    loop.wake();
  }

  private void standBy() {
    published = null;
    posted = null;
  }

  private Duration round() {
    RouteTable table = published;
    Snapshot snapshot = catalog.snapshot();
    Stamp stamp = stamps.by(null);
    String epoch = snapshot.revision().epoch();
    if (table != null && !snapshot.isStale()) {
      List<RouteSummary> routes =
          Routing.summarize(table, snapshot.services(), settings.verifyTls());
      if (!isPosted(routes, table, epoch, stamp.time())) {
        post(table, routes, stamp);
        posted = new Posted(routes, table.closed(), epoch, stamp.time());
      }
    }
    return CHECK_INTERVAL;
  }

  private boolean isPosted(List<RouteSummary> routes, RouteTable table, String epoch, Instant now) {
    return posted != null
        && posted.routes().equals(routes)
        && posted.closed().equals(table.closed())
        && posted.epoch().equals(epoch)
        && now.isBefore(posted.at().plus(Routing.REPOST_INTERVAL));
  }

  /** It compares with the last bulletin, which an earlier leader may have posted. */
  private void post(RouteTable table, List<RouteSummary> routes, Stamp stamp) {
    String name = installation.name();
    Routing next =
        new Routing(
            stamp.time().toEpochMilli(),
            settings.automaticRoutes() ? settings.domain() : null,
            settings.exportServices(),
            routes,
            Routing.Verification.of(
                pools.exposures().stream().anyMatch(Exposure::verifyTls), table),
            pools.exposures().stream()
                .filter(each -> !each.pool().equals(PoolNames.DEFAULT))
                .map(
                    each ->
                        new Routing.Automatic(
                            each.pool(), each.domain(), each.automatic().patterns()))
                .toList(),
            table.closed());
    bulletins
        .read(Routing.TOPIC, name)
        .map(Routing::routes)
        .defaultIfEmpty(List.of())
        .delayUntil(before -> bulletins.post(Routing.TOPIC, name, next))
        .flatMap(before -> journal.add(next.eventsSince(before, stamp)))
        .block();
  }
}
