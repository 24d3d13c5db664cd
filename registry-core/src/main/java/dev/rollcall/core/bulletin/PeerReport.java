package dev.rollcall.core.bulletin;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.Stamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one installation knows of the other sites. A leader with peers posts it every second.
 *
 * @param problems with its exports
 */
public record PeerReport(
    long postedMillis,
    String installation,
    List<String> exports,
    List<String> problems,
    List<Peer> peers) {
  public static final Bulletins.Topic<PeerReport> TOPIC =
      new Bulletins.Topic<>("peers", PeerReport.class);
  private static final Duration LIFE = ofSeconds(5);
  private static final Duration JUST_NOW = ofSeconds(3);

  /**
   * One other site.
   *
   * @param heardMillis when it last answered
   * @param tlsName in its certificate
   * @param addresses of its gateways that answered then, each with its port
   * @param services those to take from it that it could serve then, with their protocols
   * @param serving those whose requests go to it now
   */
  public record Peer(
      String name,
      String url,
      int priority,
      boolean reachable,
      @Nullable Long heardMillis,
      String tlsName,
      List<String> addresses,
      Map<String, Protocol> services,
      List<String> serving,
      @Nullable String problem) {}

  public boolean isRecent(Instant now) {
    return now.minus(LIFE).toEpochMilli() < postedMillis;
  }

  /** Whether a peer that has just answered would take a service's requests. */
  public boolean covers(Service service) {
    return !service.isTcpOnly()
        && peers.stream()
            .filter(
                peer ->
                    peer.reachable()
                        && peer.heardMillis() != null
                        && postedMillis - peer.heardMillis() < JUST_NOW.toMillis())
            .anyMatch(peer -> peer.services().get(service.name()) == service.protocol());
  }

  /** One event for each peer that has come or gone, and each service that has moved. */
  public List<Event> eventsSince(PeerReport before, Stamp stamp) {
    List<Event> events = new ArrayList<>();
    for (String name : Sets.symmetricDifference(before.reachable(), reachable())) {
      String detail =
          peers.stream()
              .filter(peer -> peer.name().equals(name))
              .findFirst()
              .map(
                  peer ->
                      peer.reachable() ? "It is reachable" : "It is unreachable. " + peer.problem())
              .orElse("It is no longer a peer");
      events.add(stamp.event(Event.Kind.PEER, "", name, detail));
    }
    Map<String, String> was = before.elsewhere();
    Map<String, String> is = elsewhere();
    for (String service : Sets.union(was.keySet(), is.keySet())) {
      String at = is.get(service);
      if (!Objects.equals(at, was.get(service))) {
        String detail =
            at == null
                ? "No peer serves it any more"
                : "No instance is routable here, so " + at + " serves it";
        events.add(stamp.event(Event.Kind.PEER, service, "", detail));
      }
    }
    return events;
  }

  private Set<String> reachable() {
    return peers.stream().filter(Peer::reachable).map(Peer::name).collect(toSet());
  }

  private Map<String, String> elsewhere() {
    Map<String, String> names = new TreeMap<>();
    peers.forEach(
        peer ->
            peer.serving()
                .forEach(
                    service ->
                        names.merge(service, peer.name(), (one, other) -> one + " and " + other)));
    return names;
  }
}
