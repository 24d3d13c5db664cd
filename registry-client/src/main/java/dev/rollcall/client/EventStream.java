package dev.rollcall.client;

import java.time.Duration;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses one response of server-sent events, whose data the registry keeps to one line. */
final class EventStream implements Flow.Subscriber<String> {
  private final Consumer<WatchEvent> onEvent;
  private volatile Flow.@Nullable Subscription subscription;
  private volatile long lastHeard = System.nanoTime();
  private volatile boolean ended;
  private volatile boolean spoken;
  private String event = "";

  EventStream(Consumer<WatchEvent> onEvent) {
    this.onEvent = onEvent;
  }

  /** Whether it has ended, or has been silent for longer than given. */
  boolean isDead(Duration silence) {
    return ended || System.nanoTime() - lastHeard > silence.toNanos();
  }

  boolean hasSpoken() {
    return spoken;
  }

  void end() {
    ended = true;
    Flow.Subscription open = subscription;
    if (open != null) {
      open.cancel();
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription opened) {
    subscription = opened;
    if (ended) {
      opened.cancel();
    } else {
      opened.request(Long.MAX_VALUE);
    }
  }

  @Override
  public synchronized void onNext(String line) {
    lastHeard = System.nanoTime();
    spoken = true;
    if (line.startsWith("event:")) {
      event = line.substring("event:".length()).strip();
    } else if (line.startsWith("data:") && !ended) {
      onEvent.accept(WatchEvent.parse(event, line.substring("data:".length())));
    }
  }

  @Override
  public void onError(Throwable failure) {
    ended = true;
  }

  @Override
  public void onComplete() {
    ended = true;
  }
}
