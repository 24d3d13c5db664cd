package dev.rollcall.controller.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.bulletin.PeerReport;
import dev.rollcall.core.catalog.Protocol;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ContactTest {
  private static final Offer OFFER =
      new Offer("", "west", List.of("10.2.0.1:8444"), Map.of("pay", Protocol.HTTP));
  private final Instant start = Instant.EPOCH;

  @Test
  void aPeerOutlastsOnePollThatTimesOutAndNotTwo() {
    Contact contact =
        Contact.NONE.answered(OFFER, start, start).failed("no", start.plusMillis(2400));

    assertThat(contact.usable()).contains(OFFER);
    assertThat(contact.failed("no", start.plusMillis(3900)).usable()).isEmpty();
  }

  @Test
  void aNewLeaderGoesByTheLastReportUntilItKnowsBetter() {
    Contact slow = Contact.NONE.failed("slow", start.plusSeconds(4));

    assertThat(slow.orAsReported(reported(true)).usable()).contains(OFFER);
    assertThat(slow.orAsReported(reported(false)).usable()).isEmpty();
    assertThat(slow.failed("slow", start.plusSeconds(12)).orAsReported(reported(true)).usable())
        .isEmpty();
  }

  private static PeerReport.Peer reported(boolean reachable) {
    return new PeerReport.Peer(
        "west",
        "",
        0,
        reachable,
        0L,
        OFFER.tlsName(),
        OFFER.addresses(),
        OFFER.services(),
        List.of(),
        null);
  }
}
