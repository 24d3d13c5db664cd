package dev.rollcall.api.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.lookup.Filter;
import dev.rollcall.api.lookup.InstanceLists;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one watcher has yet to be told. It remembers only the catalog that the watcher last had,
 * which it shares with others, so a slow watcher skips to the newest state and queues nothing.
 */
final class WatchStream {
  private static final byte[] END = "\n\n".getBytes(UTF_8);

  private record State(String revision, boolean stale) {}

  private final InstanceLists lists;
  private final Differences differences;
  private final Set<String> only;
  private final Filter filter;

  /** For named services only, since one for each of all services would not be bounded. */
  private final Map<String, String> sentHashes = new HashMap<>();

  private volatile @Nullable Snapshot newest;

  /** The snapshot that the watcher is being brought to, and the services that it still lacks. */
  private @Nullable Snapshot target;

  private Iterator<String> remaining = Collections.emptyIterator();
  private Services sent = Services.NONE;
  private @Nullable Boolean sentStale;

  /** Watches the services in {@code only}, or all if it is empty. */
  WatchStream(InstanceLists lists, Differences differences, Set<String> only, Filter filter) {
    this.lists = lists;
    this.differences = differences;
    this.only = new TreeSet<>(only);
    this.filter = filter;
  }

  /** Takes note of each snapshot, and tells whether there is news. Runs on the mirror's thread. */
  boolean note(Snapshot snapshot) {
    Snapshot before = newest;
    newest = snapshot;
    return before == null
        || before.isStale() != snapshot.isStale()
        || snapshot.changes().stream()
            .anyMatch(change -> only.isEmpty() || only.contains(change.key().service()));
  }

  /**
   * The parts of the next event, or none if the watcher is up to date. Takes one caller at a time.
   */
  List<byte[]> nextEvent() {
    List<byte[]> event = List.of();
    if (target != null) {
      event = towards(target);
    }
    Snapshot next = newest;
    if (event.isEmpty() && next != null) {
      target = next;
      remaining = (only.isEmpty() ? differences.between(sent, next.services()) : only).iterator();
      event = towards(next);
    }
    return event;
  }

  private List<byte[]> towards(Snapshot snapshot) {
    while (remaining.hasNext()) {
      String name = remaining.next();
      InstanceLists.Encoded list = lists.find(snapshot, name, filter);
      if (isNews(snapshot, name, list)) {
        return event("instances", list.body(name, snapshot));
      }
    }
    target = null;
    sent = only.isEmpty() ? snapshot.services() : Services.NONE;
    Boolean before = sentStale;
    sentStale = snapshot.isStale();
    if (sentStale.equals(before)) {
      return List.of();
    }
    State state = new State(snapshot.revision().toString(), snapshot.isStale());
    return event(
        before == null ? "synced" : "stale", List.of(Bodies.JSON.writeValueAsBytes(state)));
  }

  private boolean isNews(Snapshot snapshot, String name, InstanceLists.Encoded list) {
    if (!only.isEmpty()) {
      return !list.hash().equals(sentHashes.put(name, list.hash()));
    }
    Optional<List<Instance>> now = snapshot.services().named(name).map(filter::select);
    return filter.anyStatus() || !now.equals(sent.named(name).map(filter::select));
  }

  private static List<byte[]> event(String name, List<byte[]> data) {
    return ImmutableList.<byte[]>builder()
        .add(("event: " + name + "\ndata: ").getBytes(UTF_8))
        .addAll(data)
        .add(END)
        .build();
  }
}
