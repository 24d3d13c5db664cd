package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;

import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.Routing;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.writer.Journal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Posts the routes that are in force as a bulletin, and adds their changes to the history. */
@Component
final class RoutingPoster implements Looping, PublicationListener {
  private static final Duration CHECK_INTERVAL = ofSeconds(1);

  private record Posted(RouteTable table, String epoch, Instant at) {}

  private final Catalog catalog;
  private final Bulletins bulletins;
  private final Journal journal;
  private final Installation installation;
  private final GatewaySettings settings;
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
      Stamps stamps,
      Leadership leadership) {
    this.catalog = catalog;
    this.bulletins = bulletins;
    this.journal = journal;
    this.installation = installation;
    this.settings = settings;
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
    if (table != null && !snapshot.isStale() && !isPosted(table, epoch, stamp.time())) {
      post(table, stamp);
      posted = new Posted(table, epoch, stamp.time());
    }
    return CHECK_INTERVAL;
  }

  private boolean isPosted(RouteTable table, String epoch, Instant now) {
    return posted != null
        && posted.table().equals(table)
        && posted.epoch().equals(epoch)
        && now.isBefore(posted.at().plus(Routing.REPOST_INTERVAL));
  }

  /** It compares with the last bulletin, which an earlier leader may have posted. */
  private void post(RouteTable table, Stamp stamp) {
    String name = installation.name();
    Routing next =
        new Routing(
            stamp.time().toEpochMilli(),
            settings.automaticRoutes() ? settings.domain() : null,
            settings.exportServices(),
            Routing.summarize(table),
            Routing.Verification.of(settings.verifyTls(), table));
    bulletins
        .read(Routing.TOPIC, name)
        .map(Routing::routes)
        .defaultIfEmpty(List.of())
        .delayUntil(before -> bulletins.post(Routing.TOPIC, name, next))
        .flatMap(before -> journal.add(next.eventsSince(before, stamp)))
        .block();
  }
}
