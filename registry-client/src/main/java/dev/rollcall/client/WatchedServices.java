package dev.rollcall.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The instances of every service asked for so far, kept current by one watch stream. */
final class WatchedServices implements AutoCloseable {
  private static final Logger log = System.getLogger(Rollcall.class.getName());
  private static final Duration FIRST_LOOKUP_TIMEOUT = ofSeconds(5);
  private static final Duration CHECK_INTERVAL = ofMillis(200);

  /** The registry sends a comment every 10 s. */
  private static final Duration LONGEST_SILENCE = ofSeconds(13);

  /** How long to stay with a replica that is stale before trying another. */
  private static final Duration STALE_PATIENCE = ofSeconds(2);

  /** How long to look for a current replica before believing a stale one. */
  private static final Duration STALE_DISTRUST = ofSeconds(10);

  private static final int MAX_NAME_LENGTH = 255;

  /** With a longer query all services are watched, since servers limit the length of a URL. */
  private static final int MAX_QUERY_LENGTH = 2000;

  private final Transport transport;
  private final Map<String, List<Instance>> lists = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<List<Instance>>> firstLists =
      new ConcurrentHashMap<>();
  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread = new Thread(this::keepWatching, "rollcall-watch");
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile @Nullable String trouble;

  /** As {@link System#nanoTime} gives it. */
  private volatile @Nullable Long staleSince;

  WatchedServices(Transport transport) {
    this.transport = transport;
    thread.setDaemon(true);
  }

  CompletableFuture<List<Instance>> instances(String service) {
    String name = service.strip().toLowerCase(Locale.ROOT);
    if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
      throw new IllegalArgumentException("service must be 1 to " + MAX_NAME_LENGTH + " characters");
    }
    List<Instance> known = lists.get(name);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    CompletableFuture<List<Instance>> first =
        firstLists.computeIfAbsent(name, added -> new CompletableFuture<>());
    if (started.compareAndSet(false, true)) {
      thread.start();
    }
    wakeUps.release();
    return first
        .copy()
        .orTimeout(FIRST_LOOKUP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            timeout -> {
              throw new RollcallException(
                  "The registry has not listed "
                      + name
                      + " yet: "
                      + requireNonNullElse(trouble, "no answer"),
                  timeout);
            });
  }

  @Override
  public void close() {
    started.set(true);
    thread.interrupt();
  }

  private void keepWatching() {
    Backoff retries = new Backoff(ofMillis(400), ofSeconds(2));
    try {
      while (true) {
        int url = transport.current();
        Set<String> names = Set.copyOf(firstLists.keySet());
        Set<String> unlisted = new HashSet<>(names);
        Map<String, List<Instance>> heard = new HashMap<>();
        EventStream stream = new EventStream(event -> apply(event, names, unlisted, heard));
        long opened = System.nanoTime();
        try {
          open(url, names, stream);
          while (!stream.isDead(LONGEST_SILENCE)
              && names.size() == firstLists.size()
              && !(staleSince != null && isOlder(opened, STALE_PATIENCE))) {
            if (wakeUps.tryAcquire(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
              wakeUps.drainPermits();
            }
          }
          if (names.size() == firstLists.size()) {
            transport.failOver(url);
            if (stream.hasSpoken()) {
              retries.reset();
            }
            Thread.sleep(retries.next().toMillis());
          }
        } finally {
          stream.end();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome reaches the loop through the stream.
  private void open(int url, Set<String> names, EventStream stream) {
    String query =
        names.stream().map(name -> "service=" + Transport.escape(name)).collect(joining("&"));
    HttpResponse.BodyHandler<String> handler =
        response ->
            response.statusCode() == 200
                ? BodySubscribers.fromLineSubscriber(stream, ended -> "", UTF_8, null)
                : BodySubscribers.ofString(UTF_8);
    try {
      transport.stream(
              url, query.length() > MAX_QUERY_LENGTH ? "/v1/watch" : "/v1/watch?" + query, handler)
          .whenComplete(
              (response, failure) -> {
                if (!stream.isDead(LONGEST_SILENCE)) {
                  report(
                      failure == null
                          ? ("status " + response.statusCode() + " " + response.body()).strip()
                          : failure.toString());
                }
                stream.end();
              });
    } catch (RuntimeException e) {
      report(e.toString());
      stream.end();
    }
  }

  private void report(String problem) {
    if (trouble == null) {
      log.log(
          Level.WARNING, "Cannot watch the registry ({0}); the last lists stay in use", problem);
    }
    trouble = problem;
  }

  private void apply(
      WatchEvent event,
      Set<String> watched,
      Set<String> unlisted,
      Map<String, List<Instance>> heard) {
    trouble = null;
    staleSince = event.stale() ? requireNonNullElse(staleSince, System.nanoTime()) : null;
    if (watched.contains(event.service())) {
      unlisted.remove(event.service());
      heard.put(event.service(), event.instances());
    } else if (event.name().equals(WatchEvent.SYNCED)) {
      // A watch of all services does not mention those that have no instance.
      unlisted.forEach(absent -> heard.put(absent, List.of()));
    }
    // A list that is not believed yet stays here, as the registry does not send it again when it
    // ceases to be stale.
    heard.entrySet().removeIf(list -> storeIfBelieved(list.getKey(), list.getValue()));
  }

  private boolean storeIfBelieved(String name, List<Instance> instances) {
    Long since = staleSince;
    boolean believed = since == null || isOlder(since, STALE_DISTRUST) || !lists.containsKey(name);
    if (believed) {
      lists.put(name, instances);
      requireNonNull(firstLists.get(name)).complete(instances);
    }
    return believed;
  }

  private static boolean isOlder(long moment, Duration age) {
    return System.nanoTime() - moment > age.toNanos();
  }
}
