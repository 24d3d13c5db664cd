package dev.rollcall.api.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * What one watcher has yet to be told. It remembers only which services changed, so a slow watcher
 * skips to the newest state and queues nothing.
 */
final class WatchStream {
  private final InstanceLists lists;
  private final Set<String> only;
  private final Filter filter;

  private final Set<String> changed = new TreeSet<>();
  private @Nullable Snapshot newest;

  private final Map<String, String> sentHashes = new HashMap<>();
  private @Nullable Boolean sentStale;

  /** Watches the services in {@code only}, or all if it is empty. */
  WatchStream(InstanceLists lists, Set<String> only, Filter filter) {
    this.lists = lists;
    this.only = only;
    this.filter = filter;
  }

  /** Takes note of each snapshot, and tells whether there is news. Runs on the mirror's thread. */
  synchronized boolean note(Snapshot snapshot) {
    Snapshot before = newest;
    newest = snapshot;
    if (before == null) {
      changed.addAll(
          only.isEmpty() ? snapshot.services().all().stream().map(Service::name).toList() : only);
      return true;
    }
    boolean news = before.isStale() != snapshot.isStale();
    for (Change change : snapshot.changes()) {
      String name = change.key().service();
      if (only.isEmpty() || only.contains(name)) {
        changed.add(name);
        news = true;
      }
    }
    return news;
  }

  /** The events that bring the watcher up to date. Call again only when they have been consumed. */
  synchronized Flux<byte[]> catchUp() {
    Snapshot snapshot = requireNonNull(newest);
    List<String> names = List.copyOf(changed);
    changed.clear();
    return Flux.fromIterable(names)
        .mapNotNull(name -> instancesEvent(snapshot, name))
        .concatWith(Mono.fromSupplier(() -> stateEvent(snapshot)));
  }

  private byte @Nullable [] instancesEvent(Snapshot snapshot, String name) {
    InstanceLists.Encoded list = lists.find(snapshot, name, filter);
    boolean exists = snapshot.services().named(name).isPresent();
    String sent = exists ? sentHashes.put(name, list.hash()) : sentHashes.remove(name);
    return exists && list.hash().equals(sent)
        ? null
        : event("instances", list.body(name, snapshot));
  }

  private byte @Nullable [] stateEvent(Snapshot snapshot) {
    Boolean before = sentStale;
    sentStale = snapshot.isStale();
    if (sentStale.equals(before)) {
      return null;
    }
    State state = new State(snapshot.revision().toString(), snapshot.isStale());
    return event(before == null ? "synced" : "stale", Bodies.JSON.writeValueAsBytes(state));
  }

  private record State(String revision, boolean stale) {}

  private static byte[] event(String name, byte[] data) {
    return Bytes.concat(
        ("event: " + name + "\ndata: ").getBytes(UTF_8), data, "\n\n".getBytes(UTF_8));
  }
}
