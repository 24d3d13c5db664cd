package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.StoreException;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Watch;
import io.etcd.jetcd.options.WatchOption;
import io.etcd.jetcd.watch.WatchEvent;
import io.etcd.jetcd.watch.WatchResponse;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One watch of the keys below a prefix. It ends at the first cause for doubt: jetcd's own
 * resumption of a watch can skip events, so it is never relied on.
 */
final class Follower implements Watch.Listener {
  private static final int CHECKS_UNTIL_SILENT = 3;

  private final Consumer<List<WatchEvent>> onEvents;
  private final Runnable onEnd;
  private final Watch.Watcher watcher;
  private volatile boolean stopped;
  private volatile @Nullable Throwable failure;

  /** The revision up to which the watch has spoken. */
  private volatile long heard;

  private long heardAtLastCheck;
  private int silentChecks;

  Follower(
      Etcd etcd,
      ByteSequence prefix,
      long after,
      Consumer<List<WatchEvent>> onEvents,
      Runnable onEnd) {
    this.onEvents = onEvents;
    this.onEnd = onEnd;
    this.heard = after;
    this.heardAtLastCheck = heard;
    WatchOption option =
        WatchOption.builder()
            .isPrefix(true)
            .withRevision(after + 1)
            .withRequireLeader(true)
            .build();
    this.watcher = etcd.member().client().getWatchClient().watch(prefix, option, this);
  }

  boolean hasEnded() {
    return stopped;
  }

  /**
   * Throws if etcd has moved on and the watch has stayed silent for several checks. A write outside
   * the prefix brings no event, so the watch is asked how far it has come.
   */
  void checkAgainst(Revision head) {
    long now = heard;
    silentChecks = now >= head.number() || now > heardAtLastCheck ? 0 : silentChecks + 1;
    heardAtLastCheck = now;
    if (silentChecks >= CHECKS_UNTIL_SILENT) {
      throw new StoreException(StoreException.Kind.UNAVAILABLE, "The watch is silent", null);
    }
    askFor(head.number());
  }

  /** Tells whether every event up to a revision has come, and if not, asks etcd to say so. */
  boolean askFor(long revision) {
    boolean reached = heard >= revision;
    if (!reached) {
      watcher.requestProgress();
    }
    return reached;
  }

  @Override
  public synchronized void onNext(WatchResponse response) {
    List<WatchEvent> events = response.getEvents();
    if (stopped
        || events.stream().anyMatch(event -> event.getKeyValue().getKey().equals(Keys.EPOCH))) {
      onCompleted();
    } else if (events.isEmpty()) {
      heard = Math.max(heard, response.getHeader().getRevision());
    } else {
      try {
        onEvents.accept(events);
        heard = Math.max(heard, events.get(events.size() - 1).getKeyValue().getModRevision());
      } catch (RuntimeException | Error e) {
        // This is jetcd's thread, which the supervisor does not see, so the loop takes the failure.
        onError(e);
      }
    }
  }

  @Override
  public void onError(Throwable cause) {
    if (!stopped) {
      failure = cause;
    }
    onCompleted();
  }

  @Override
  public void onCompleted() {
    if (!stopped) {
      stopped = true;
      onEnd.run();
    }
  }

  /** No event is handed on once this has returned. */
  void stop() {
    synchronized (this) {
      stopped = true;
    }
    watcher.close();
  }

  void throwIfFailed() {
    Throwable cause = failure;
    if (cause != null) {
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE, "The watch failed: " + cause.getMessage(), cause);
    }
  }
}
