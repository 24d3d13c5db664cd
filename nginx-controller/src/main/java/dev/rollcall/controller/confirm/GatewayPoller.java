package dev.rollcall.controller.confirm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.core.time.SteadyClock;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** Reads gateways' admin ports, so that one that is slow to answer holds up no other. */
final class GatewayPoller {
  private static final Duration TIMEOUT = ofSeconds(1);

  /** A later answer is picked up by a later round. */
  private static final Duration PATIENCE = ofMillis(40);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final JsonMapper json = new JsonMapper();
  private final SteadyClock clock;
  private final Map<String, CompletableFuture<Poll>> open = new HashMap<>();
  private final Map<String, Poll> newest = new TreeMap<>();

  GatewayPoller(SteadyClock clock) {
    this.clock = clock;
  }

  /** Gives each gateway's newest poll. An overdue gateway that does not answer is left out. */
  Map<String, Poll> poll(Map<String, Gateways.Gateway> gateways) {
    open.keySet().retainAll(gateways.keySet());
    newest.keySet().retainAll(gateways.keySet());
    List<CompletableFuture<Poll>> begun = new ArrayList<>();
    gateways.forEach(
        (name, gateway) -> {
          if (!open.containsKey(name)) {
            CompletableFuture<Poll> call = read(gateway.admin());
            open.put(name, call);
            begun.add(call);
          }
        });
    CompletableFuture.allOf(begun.toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    Map<String, Poll> polls = new TreeMap<>();
    gateways.forEach(
        (name, gateway) -> {
          if (requireNonNull(open.get(name)).isDone()) {
            newest.put(name, requireNonNull(open.remove(name)).join());
          }
          Poll poll = newest.get(name);
          if (poll == null || poll.reading() != null || !gateway.overdue()) {
            polls.put(name, requireNonNullElse(poll, Poll.NONE));
          }
        });
    return polls;
  }

  /** Whether a gateway that has not failed to answer has a poll under way. */
  boolean awaitsAnswer() {
    return open.keySet().stream()
        .map(newest::get)
        .anyMatch(last -> last == null || last.reading() != null);
  }

  private CompletableFuture<Poll> read(URI admin) {
    Instant began = clock.instant();
    return http.sendAsync(
            HttpRequest.newBuilder(admin.resolve("/status")).timeout(TIMEOUT).build(),
            BodyHandlers.ofString())
        .thenApply(response -> json.readValue(response.body(), Reading.class))
        .orTimeout(2 * TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .handle((reading, failure) -> new Poll(reading, began, clock.instant()));
  }
}
