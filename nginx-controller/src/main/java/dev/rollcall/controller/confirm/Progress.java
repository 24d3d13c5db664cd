package dev.rollcall.controller.confirm;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.store.Revision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Works out from readings which revision each gateway has reached. A gateway has reached a revision
 * once a file that holds it has settled there, which is when no worker with an older file routes
 * requests.
 */
final class Progress {
  /**
   * For a gateway that cannot tell of its handover. nginx tells old workers to stop 100 ms after it
   * starts new ones; the rest is for a busy machine.
   */
  static final Duration HANDOVER = ofMillis(400);

  private static final int MAX_HISTORY = 1000;

  private final NavigableMap<Long, Long> revisionByGeneration = new TreeMap<>();
  private final Map<String, Track> tracks = new HashMap<>();
  private Revision confirmed = new Revision("", 0);

  /** The newest generation that has settled at every gateway; 0 with no gateway. */
  long settledGeneration() {
    return tracks.values().stream().mapToLong(track -> track.settled).min().orElse(0);
  }

  void published(long generation, Revision revision) {
    if (!revision.epoch().equals(confirmed.epoch())) {
      revisionByGeneration.clear();
      confirmed = new Revision(revision.epoch(), 0);
      tracks.clear();
    }
    revisionByGeneration.merge(generation, revision.number(), Math::max);
    if (revisionByGeneration.size() > MAX_HISTORY) {
      revisionByGeneration.pollFirstEntry();
    }
  }

  /**
   * Takes each gateway's newest poll.
   *
   * @param problemWithNone what is wrong if there is no gateway; then no revision is confirmed
   */
  GatewayReport observe(Map<String, Poll> polls, Optional<String> problemWithNone) {
    tracks.keySet().retainAll(polls.keySet());
    List<GatewayReport.Gateway> gateways = new ArrayList<>();
    polls.forEach(
        (name, poll) -> {
          Track track = tracks.computeIfAbsent(name, first -> new Track());
          track.see(poll);
          gateways.add(
              new GatewayReport.Gateway(
                  name, poll.reading() != null, track.serving, track.reached));
        });
    var newest = revisionByGeneration.lastEntry();
    String problem = polls.isEmpty() ? problemWithNone.orElse(null) : null;
    long all =
        gateways.stream()
            .mapToLong(GatewayReport.Gateway::reached)
            .min()
            .orElse(problem == null ? newest.getValue() : 0);
    // The confirmed revision never falls: a new gateway takes no traffic until it has caught up.
    confirmed = new Revision(confirmed.epoch(), Math.max(confirmed.number(), all));
    return new GatewayReport(newest.getKey(), confirmed, gateways, problem);
  }

  private final class Track {
    private final NavigableMap<Long, Instant> settlesAt = new TreeMap<>();
    private Poll seen = Poll.NONE;
    private long serving;
    private long settled;
    private long reached;

    void see(Poll poll) {
      Reading reading = poll.reading();
      if (reading == null || poll.equals(seen)) {
        return;
      }
      seen = poll;
      serving = reading.generation();
      Long handedOver = reading.handedOver();
      settled = handedOver == null ? byTheClock(poll, reading) : Math.min(handedOver, serving);
      settlesAt.headMap(settled, false).clear();
      reached = revisionByGeneration.getOrDefault(settled, 0L);
    }

    private long byTheClock(Poll poll, Reading reading) {
      // An answer with an older generation means that an old worker still accepts connections, so
      // the wait for the newer ones starts over.
      settlesAt.tailMap(serving, false).clear();
      settlesAt.putIfAbsent(
          serving, poll.ended().plus(HANDOVER).plusMillis(reading.lingerMillis()));
      return settlesAt.keySet().stream()
          .filter(
              generation -> !settlesAt.getOrDefault(generation, Instant.MAX).isAfter(poll.began()))
          .reduce(0L, Math::max);
    }
  }
}
