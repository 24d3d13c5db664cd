package dev.rollcall.controller.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.rollcall.controller.nginx.Sites;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.controller.platform.SiteSettings;
import dev.rollcall.core.bulletin.Bulletins;
import dev.rollcall.core.bulletin.PeerReport;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.store.Epochs;
import dev.rollcall.core.time.SteadyClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Polls each peer once a second, on every controller, so that a new leader knows them at once. */
@Component
public final class Peers implements Looping {
  private static final Duration INTERVAL = ofSeconds(1);
  private static final Duration RETRY_INTERVAL = ofMillis(100);
  private static final int MAX_KNOWN = 20_000;

  private final SiteSettings settings;
  private final Catalog catalog;
  private final Installation installation;
  private final SteadyClock clock;
  private final Stamps stamps;
  private final Map<String, Contact> contacts = new ConcurrentSkipListMap<>();
  private final Set<String> known = ConcurrentHashMap.newKeySet();
  private final List<Loop> loops = new ArrayList<>();
  private final Bulletins bulletins;
  private volatile @Nullable List<PeerReport.Peer> lastReported;
  private volatile Runnable listener = () -> {};

  Peers(
      SiteSettings settings,
      Catalog catalog,
      Installation installation,
      Bulletins bulletins,
      SteadyClock clock,
      Stamps stamps) {
    this.settings = settings;
    this.catalog = catalog;
    this.installation = installation;
    this.clock = clock;
    this.stamps = stamps;
    this.bulletins = bulletins;
    PeerCertificates certificates = new PeerCertificates(settings.peerTlsDir());
    settings
        .peers()
        .forEach(
            (name, peer) -> {
              PeerClient client = new PeerClient(peer.url(), certificates);
              contacts.put(name, Contact.NONE);
              known.addAll(peer.taken().names());
              loops.add(new Loop("Polling the peer " + name, () -> poll(name, peer, client)));
            });
  }

  @Override
  public List<Loop> loops() {
    return loops;
  }

  /** Sets what to call when {@link #sites} may have changed. */
  public void onChange(Runnable next) {
    listener = next;
  }

  /** It may need etcd, and never waits for a peer. */
  public Sites sites() {
    if (settings.peers().isEmpty() && settings.exports().isEmpty()) {
      return Sites.NONE;
    }
    List<Sites.Peer> usable = new ArrayList<>();
    contacts()
        .forEach(
            (name, contact) ->
                contact
                    .usable()
                    .ifPresent(
                        offer -> {
                          SiteSettings.Peer peer = settingsOf(name);
                          Map<String, Protocol> services = offer.only(peer.taken()).services();
                          services.keySet().stream()
                              .filter(any -> known.size() < MAX_KNOWN)
                              .forEach(known::add);
                          usable.add(
                              new Sites.Peer(
                                  name,
                                  peer.priority(),
                                  offer.tlsName(),
                                  offer.addresses(),
                                  services));
                        }));
    return new Sites(ownId(), usable, Set.copyOf(known));
  }

  /** By name. */
  Map<String, Contact> contacts() {
    Map<String, Contact> all = new TreeMap<>(contacts);
    // Once no peer is unknown, a report would only add ages, which are not worth waiting for etcd.
    if (lastReported == null
        && all.values().stream().anyMatch(contact -> contact.state() == Contact.State.UNKNOWN)) {
      lastReported =
          bulletins
              .read(PeerReport.TOPIC, installation.name())
              .map(PeerReport::peers)
              .blockOptional()
              .orElse(List.of());
    }
    for (PeerReport.Peer last : requireNonNullElse(lastReported, List.<PeerReport.Peer>of())) {
      all.computeIfPresent(
          last.name(),
          (name, contact) ->
              last.url().equals(settingsOf(name).url()) ? contact.orAsReported(last) : contact);
    }
    return all;
  }

  SiteSettings.Peer settingsOf(String name) {
    return requireNonNull(settings.peers().get(name));
  }

  private Duration poll(String name, SiteSettings.Peer peer, PeerClient client) {
    Contact before = requireNonNull(contacts.get(name));
    Contact next;
    try {
      Offer offer = client.poll();
      if (!catalog.isLoaded()) {
        return INTERVAL.dividedBy(5);
      }
      if (offer.site().equals(ownId())) {
        throw new PeerException("Its url leads to this site itself.");
      }
      next = before.answered(offer.only(peer.taken()), clock.instant(), stamps.by(null).time());
    } catch (PeerException e) {
      next = before.failed(requireNonNull(e.getMessage()), clock.instant());
    }
    contacts.put(name, next);
    if (next.state() != before.state() || !next.offer().equals(before.offer())) {
      listener.run();
    }
    return next.failure().isPresent() && next.state() == Contact.State.REACHABLE
        ? RETRY_INTERVAL
        : INTERVAL;
  }

  /** Two sites may give their installations one name, or have begun with one snapshot of etcd. */
  private String ownId() {
    String place = Epochs.origin(catalog.snapshot().revision().epoch()) + " " + installation.name();
    return Hashing.sha256().hashString(place, UTF_8).toString().substring(0, 16);
  }
}
