package dev.rollcall.controller.peers;

import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.core.bulletin.PeerReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How the polls of one peer have gone.
 *
 * @param offer the last, also once the peer is gone
 * @param heard when that came, by the time of day
 * @param goneAt by the steady clock, when a failed poll means that the peer is gone
 * @param failure of the last poll
 */
record Contact(
    State state,
    Optional<Offer> offer,
    Optional<Instant> heard,
    Instant goneAt,
    Optional<String> failure) {
  static final Contact NONE =
      new Contact(State.UNKNOWN, Optional.empty(), Optional.empty(), Instant.MAX, Optional.empty());

  /** Longer than one poll that times out, and with a second and a reload still under 5 s. */
  private static final Duration PATIENCE = ofSeconds(3);

  /** From a process's first failed poll, since its first handshakes can be slow. */
  private static final Duration FIRST_PATIENCE = ofSeconds(8);

  enum State {
    /** It is as the last leader left it. */
    UNKNOWN,
    REACHABLE,
    GONE
  }

  Contact answered(Offer next, Instant now, Instant timeOfDay) {
    return new Contact(
        State.REACHABLE,
        Optional.of(next),
        Optional.of(timeOfDay),
        now.plus(PATIENCE),
        Optional.empty());
  }

  Contact failed(String why, Instant now) {
    return new Contact(
        now.isBefore(goneAt) ? state : State.GONE,
        offer,
        heard,
        Comparators.min(goneAt, now.plus(FIRST_PATIENCE)),
        Optional.of(why));
  }

  /** A new leader must not drop a peer just because it has yet to hear from it. */
  Contact orAsReported(PeerReport.Peer last) {
    if (offer.isPresent() || last.heardMillis() == null) {
      return this;
    }
    return new Contact(
        state == State.UNKNOWN && last.reachable() ? State.REACHABLE : State.GONE,
        Optional.of(new Offer("", last.tlsName(), last.addresses(), last.services())),
        Optional.of(Instant.ofEpochMilli(last.heardMillis())),
        goneAt,
        failure.or(() -> Optional.ofNullable(last.problem()).filter(why -> !last.reachable())));
  }

  /** What requests may go by. */
  Optional<Offer> usable() {
    return offer.filter(any -> state == State.REACHABLE);
  }
}
