package dev.rollcall.api.status;

import static java.time.Duration.ofMillis;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.PeerReport;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Tells what the controllers know of the other sites. */
@Component
final class PeerRoutes implements RouteGroup {
  /**
   * One peer.
   *
   * @param ageSeconds of what is known of it; null if it has never answered
   */
  private record PeerView(
      String name,
      String installation,
      String url,
      int priority,
      boolean reachable,
      @Nullable Double ageSeconds,
      List<String> services,
      List<String> serving,
      @Nullable String problem) {}

  private record PeerList(List<PeerView> peers, List<String> exports, List<String> problems) {}

  private final Mono<List<PeerReport>> reports;
  private final Clock clock;

  PeerRoutes(Bulletins bulletins, Clock clock) {
    this.reports = bulletins.readAll(PeerReport.TOPIC).collectList().cache(ofMillis(200));
    this.clock = clock;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(
            "/v1/peers", request -> reports.flatMap(all -> Answer.json(HttpStatus.OK, list(all)))));
  }

  private PeerList list(List<PeerReport> all) {
    return new PeerList(
        all.stream()
            .flatMap(report -> report.peers().stream().map(peer -> view(report, peer)))
            .toList(),
        all.stream().flatMap(report -> report.exports().stream()).distinct().toList(),
        all.stream().flatMap(report -> report.problems().stream()).distinct().toList());
  }

  private PeerView view(PeerReport report, PeerReport.Peer peer) {
    Instant now = clock.instant();
    Long heard = peer.heardMillis();
    return new PeerView(
        peer.name(),
        report.installation(),
        peer.url(),
        peer.priority(),
        peer.reachable() && report.isRecent(now),
        heard == null ? null : Math.max(0, now.toEpochMilli() - heard) / 1000.0,
        peer.services().keySet().stream().sorted().toList(),
        peer.serving(),
        report.isRecent(now)
            ? peer.problem()
            : "No controller checks it, and gateways route as they last did.");
  }
}
