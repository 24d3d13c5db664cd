package dev.rollcall.controller.publish;

import static java.time.Duration.ofSeconds;

import com.google.common.base.Ascii;
import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.RouteSource;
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

  /** So that no number of broken routes makes the bulletin too large for etcd. */
  private static final int MOST_PROBLEMS = 50;

  private static final int PROBLEM_LENGTH = 500;

  private record Content(
      List<RouteSummary> routes, Map<String, String> closed, List<String> problems, String epoch) {}

  private record Posted(Content content, Instant at) {}

  private final RouteSource source;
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
      RouteSource source,
      Catalog catalog,
      Bulletins bulletins,
      Journal journal,
      Installation installation,
      GatewaySettings settings,
      LocalPools pools,
      Stamps stamps,
      Leadership leadership) {
    this.source = source;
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
    if (table != null && !snapshot.isStale()) {
      Content content =
          new Content(
              Routing.summarize(table, snapshot.services(), settings.verifyTls()),
              table.closed(),
              source.problems().stream()
                  .limit(MOST_PROBLEMS)
                  .map(each -> Ascii.truncate(each, PROBLEM_LENGTH, "…"))
                  .toList(),
              snapshot.revision().epoch());
      if (!isPosted(content, stamp.time())) {
        post(table, content, stamp);
        posted = new Posted(content, stamp.time());
      }
    }
    return CHECK_INTERVAL;
  }

  private boolean isPosted(Content content, Instant now) {
    return posted != null
        && posted.content().equals(content)
        && now.isBefore(posted.at().plus(Routing.REPOST_INTERVAL));
  }

  /** It compares with the last bulletin, which an earlier leader may have posted. */
  private void post(RouteTable table, Content content, Stamp stamp) {
    String name = installation.name();
    Routing next =
        new Routing(
            stamp.time().toEpochMilli(),
            settings.automaticRoutes() ? settings.domain() : null,
            settings.exportServices(),
            content.routes(),
            Routing.Verification.of(
                pools.exposures().stream().anyMatch(Exposure::verifyTls), table),
            pools.exposures().stream()
                .filter(each -> !each.pool().equals(PoolNames.DEFAULT))
                .map(
                    each ->
                        new Routing.Automatic(
                            each.pool(), each.domain(), each.automatic().patterns()))
                .toList(),
            content.closed(),
            content.problems());
    bulletins
        .read(Routing.TOPIC, name)
        .map(Routing::routes)
        .defaultIfEmpty(List.of())
        .delayUntil(before -> bulletins.post(Routing.TOPIC, name, next))
        .flatMap(before -> journal.add(next.eventsSince(before, stamp)))
        .block();
  }
}
