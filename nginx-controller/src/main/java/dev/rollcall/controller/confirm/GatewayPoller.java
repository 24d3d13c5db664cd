package dev.rollcall.controller.confirm;

import static java.time.Duration.ofSeconds;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** Reads gateways' admin ports, all at once. */
final class GatewayPoller {
  private static final Duration TIMEOUT = ofSeconds(1);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final JsonMapper json = new JsonMapper();

  /** A gateway that gives no proper answer has no reading. */
  Map<String, Optional<Reading>> poll(Map<String, URI> gateways) {
    Map<String, CompletableFuture<Optional<Reading>>> calls = new TreeMap<>();
    gateways.forEach((name, admin) -> calls.put(name, read(admin)));
    Map<String, Optional<Reading>> readings = new TreeMap<>();
    calls.forEach((name, call) -> readings.put(name, call.join()));
    return readings;
  }

  private CompletableFuture<Optional<Reading>> read(URI admin) {
    return http.sendAsync(
            HttpRequest.newBuilder(admin.resolve("/status")).timeout(TIMEOUT).build(),
            BodyHandlers.ofString())
        .thenApply(response -> Optional.of(json.readValue(response.body(), Reading.class)))
        .orTimeout(2 * TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(failure -> Optional.empty());
  }
}
