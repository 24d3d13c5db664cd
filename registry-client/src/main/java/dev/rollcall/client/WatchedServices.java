package dev.rollcall.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The instances of every service asked for so far, kept current by one watch stream. */
final class WatchedServices implements AutoCloseable {
  private static final Logger log = System.getLogger(Rollcall.class.getName());
  private static final Duration FIRST_LOOKUP_TIMEOUT = ofSeconds(5);
  private static final Duration CHECK_INTERVAL = ofMillis(200);

  /** The registry sends a comment every 10 s. */
  private static final Duration LONGEST_SILENCE = ofSeconds(13);

  private final Transport transport;
  private final Map<String, List<Instance>> lists = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<List<Instance>>> firstLists =
      new ConcurrentHashMap<>();
  private final Semaphore wakeUps = new Semaphore(0);
  private final Thread thread = new Thread(this::keepWatching, "rollcall-watch");
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile @Nullable String trouble;

  WatchedServices(Transport transport) {
    this.transport = transport;
    thread.setDaemon(true);
  }

  CompletableFuture<List<Instance>> instances(String service) {
    String name = service.strip().toLowerCase(Locale.ROOT);
    if (name.isEmpty()) {
      throw new IllegalArgumentException("service must not be blank");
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
    try {
      while (true) {
        int url = transport.current();
        Set<String> names = Set.copyOf(firstLists.keySet());
        EventStream stream = new EventStream(this::apply);
        try {
          open(url, names, stream);
          while (!stream.isDead(LONGEST_SILENCE) && names.size() == firstLists.size()) {
            if (wakeUps.tryAcquire(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
              wakeUps.drainPermits();
            }
          }
          if (names.size() == firstLists.size()) {
            transport.failOver(url);
            Thread.sleep(ThreadLocalRandom.current().nextLong(2 * CHECK_INTERVAL.toMillis()));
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
    HttpResponse.BodyHandler<@Nullable Void> handler =
        response ->
            response.statusCode() == 200
                ? BodySubscribers.fromLineSubscriber(stream)
                : BodySubscribers.discarding();
    try {
      transport.stream(url, "/v1/watch?" + query, handler)
          .whenComplete(
              (response, failure) -> {
                if (!stream.isDead(LONGEST_SILENCE)) {
                  report(failure == null ? "status " + response.statusCode() : failure.toString());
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

  private void apply(String event, String data) {
    trouble = null;
    if (event.equals("instances")) {
      JsonNode body = Transport.JSON.readTree(data);
      String name = body.path("service").asString();
      List<Instance> instances =
          body.path("instances").valueStream().map(ListedInstance::from).toList();
      lists.put(name, instances);
      Optional.ofNullable(firstLists.get(name)).ifPresent(first -> first.complete(instances));
    }
  }
}
