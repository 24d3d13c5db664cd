package dev.rollcall.controller.peers;

import static java.time.Duration.ofSeconds;

import com.google.common.collect.Sets;
import dev.rollcall.controller.nginx.Sites;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.SiteSettings;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.PeerReport;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.history.Stamp;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.text.NamePatterns;
import dev.rollcall.core.writer.Journal;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Tells people of the peers: as a bulletin, in the history, in the log and in metrics. */
@Component
final class PeerPoster implements Looping {
  private static final Logger log = LoggerFactory.getLogger(PeerPoster.class);
  private static final Duration INTERVAL = ofSeconds(1);

  private final SiteSettings settings;
  private final Peers peers;
  private final Catalog catalog;
  private final Bulletins bulletins;
  private final Journal journal;
  private final Installation installation;
  private final Stamps stamps;
  private final PeerMetrics metrics = new PeerMetrics();
  private final Loop loop;
  private @Nullable PeerReport posted;
  private String postedEpoch = "";
  private Set<String> logged = Set.of();

  PeerPoster(
      SiteSettings settings,
      Peers peers,
      Catalog catalog,
      Bulletins bulletins,
      Journal journal,
      Installation installation,
      Stamps stamps,
      Leadership leadership,
      PrometheusRegistry prometheus) {
    this.settings = settings;
    this.peers = peers;
    this.catalog = catalog;
    this.bulletins = bulletins;
    this.journal = journal;
    this.installation = installation;
    this.stamps = stamps;
    this.loop = new Loop("Reporting on peers", leadership.only(this::round, this::standBy));
    prometheus.register(metrics);
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private void standBy() {
    posted = null;
    metrics.clear();
  }

  private Duration round() {
    Snapshot snapshot = catalog.snapshot();
    Stamp stamp = stamps.by(null);
    PeerReport report = report(snapshot.services(), stamp.time());
    metrics.show(report);
    logProblems(report);
    if (!snapshot.isStale()) {
      post(report, snapshot.revision().epoch(), stamp);
    }
    return INTERVAL;
  }

  /** With no peer nothing ages, so only a change is posted. */
  private void post(PeerReport report, String epoch, Stamp stamp) {
    PeerReport before = posted;
    if (before == null || !epoch.equals(postedEpoch)) {
      before =
          bulletins
              .read(PeerReport.TOPIC, report.installation())
              .blockOptional()
              .orElse(new PeerReport(0, report.installation(), List.of(), List.of(), List.of()));
    }
    if (!report.peers().isEmpty()
        || !before.peers().isEmpty()
        || !report.exports().equals(before.exports())
        || !report.problems().equals(before.problems())) {
      bulletins
          .post(PeerReport.TOPIC, report.installation(), report)
          .then(journal.add(report.eventsSince(before, stamp)))
          .block();
    }
    posted = report;
    postedEpoch = epoch;
  }

  private PeerReport report(Services services, Instant now) {
    Sites sites = peers.sites();
    List<String> carried =
        Stream.concat(
                services.all().stream()
                    .filter(each -> !settings.exports().isEmpty() && !each.isTcpOnly())
                    .map(Service::name),
                // A name that a peer has is no typing error.
                peers.contacts().values().stream()
                    .flatMap(each -> each.offer().stream())
                    .flatMap(offer -> offer.services().keySet().stream()))
            .toList();
    return new PeerReport(
        now.toEpochMilli(),
        installation.name(),
        settings.exported().patterns(),
        settings.exported().unmatchedAmong(carried).stream()
            .map(
                pattern ->
                    "The pattern "
                        + pattern
                        + " in rollcall.exports matches no http or grpc service here.")
            .toList(),
        peers.contacts().entrySet().stream()
            .map(each -> describe(each.getKey(), each.getValue(), sites, services))
            .toList());
  }

  private PeerReport.Peer describe(String name, Contact contact, Sites sites, Services services) {
    SiteSettings.Peer peer = peers.settingsOf(name);
    Offer offer = contact.offer().orElse(new Offer("", "", List.of(), Map.of())).only(peer.taken());
    return new PeerReport.Peer(
        name,
        peer.url(),
        peer.priority(),
        contact.usable().isPresent(),
        contact.heard().map(Instant::toEpochMilli).orElse(null),
        offer.tlsName(),
        offer.addresses(),
        offer.services(),
        offer.services().keySet().stream()
            .map(services::namedOrEmpty)
            .filter(service -> service.routable().isEmpty())
            .filter(
                service ->
                    sites.firstFor(service).stream().anyMatch(first -> first.name().equals(name)))
            .map(Service::name)
            .toList(),
        contact
            .failure()
            .or(() -> contact.usable().flatMap(any -> mismatch(peer, offer, services)))
            .orElse(null));
  }

  private static Optional<String> mismatch(SiteSettings.Peer peer, Offer offer, Services services) {
    if (peer.taken().equals(NamePatterns.NONE)) {
      return Optional.of("Its setting services is empty, so nothing is taken from it.");
    }
    return Stream.concat(
            peer.taken().unmatchedAmong(offer.services().keySet()).stream()
                .map(
                    pattern ->
                        "The pattern "
                            + pattern
                            + " matches no service that it exports and has an instance of."),
            offer.services().entrySet().stream()
                .filter(
                    each ->
                        services
                            .named(each.getKey())
                            .filter(
                                own ->
                                    !own.behindGateway().isEmpty()
                                        && own.protocol() != each.getValue())
                            .isPresent())
                .map(
                    each -> "It has " + each.getKey() + " with another protocol than this site's."))
        .findFirst();
  }

  private void logProblems(PeerReport report) {
    Set<String> problems = new HashSet<>(report.problems());
    report.peers().stream()
        .filter(peer -> peer.problem() != null)
        .forEach(peer -> problems.add("The peer " + peer.name() + ": " + peer.problem()));
    Sets.difference(problems, logged)
        .forEach(problem -> log.warn("{}", problem.replaceAll("\\p{Cntrl}", " ")));
    logged = problems;
  }
}
