package dev.rollcall.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.MemoryCatalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeparturesTest {
  private static final Instance A = Instances.at("pay", "a");
  private static final Change DELETE = new Change(A.key(), A, null);

  private final List<Entry> history = new ArrayList<>();

  @Test
  void replicasGiveOneExpiryOneNameAndTheNextAnother() {
    add(Event.Kind.REGISTERED, 1, 1);
    Map<String, Event> first = untold(Change.expiry(A), 2, 10);
    assertThat(first.values())
        .singleElement()
        .extracting(Event::kind, Event::detail)
        .containsExactly(
            "expired", "No heartbeat came within its TTL of 10 s. It was at 10.0.0.1 port 80");
    assertThat(untold(Change.expiry(A), 3, 11)).containsOnlyKeys(first.keySet());

    // The instance is back before its expiry has been written.
    add(Event.Kind.REGISTERED, 4, 12);
    add(Event.Kind.EXPIRED, 5, 10);
    assertThat(untold(Change.expiry(A), 6, 30).keySet())
        .hasSize(1)
        .doesNotContainAnyElementsOf(first.keySet());
  }

  @Test
  void aDeleteIsToldOnlyIfItWroteNoEventWhateverTheClocksSay() {
    add(Event.Kind.REGISTERED, 1, 1);
    assertThat(untold(DELETE, 2, 10).values())
        .extracting(Event::kind)
        .containsExactly("deregistered");

    add(Event.Kind.DEREGISTERED, 2, 15);
    add(Event.Kind.REGISTERED, 3, 16);
    assertThat(untold(DELETE, 2, 10)).isEmpty();
  }

  @Test
  void oneThatLeftUnseenIsFoundUnlessItsEventIsNewerThanTheSnapshot() {
    add(Event.Kind.REGISTERED, 1, 1);
    MemoryCatalog catalog = new MemoryCatalog();
    assertThat(new Departures(history).vanished(catalog.snapshot(), Instant.EPOCH)).isEmpty();

    catalog.put(Instances.at("pay", "other"));
    assertThat(new Departures(history).vanished(catalog.snapshot(), Instant.EPOCH))
        .containsOnlyKeys(untold(Change.expiry(A), 2, 10).keySet());

    catalog.put(A);
    assertThat(new Departures(history).vanished(catalog.snapshot(), Instant.EPOCH)).isEmpty();
  }

  private void add(Event.Kind kind, long revision, long second) {
    history.add(
        new Entry(
            "n" + revision,
            revision,
            1,
            new Stamp(Instant.ofEpochSecond(second), null).event(kind, A.key(), null)));
  }

  private Map<String, Event> untold(Change change, long revision, long second) {
    return new Departures(history)
        .untold(List.of(new Departures.Seen(change, revision, Instant.ofEpochSecond(second))));
  }
}
