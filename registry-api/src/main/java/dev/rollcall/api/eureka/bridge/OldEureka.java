package dev.rollcall.api.eureka.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterators;
import dev.rollcall.api.eureka.InstanceDocument;
import dev.rollcall.api.eureka.Submission;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

/**
 * The Eureka servers at the other end of the bridge. Calls block, and throw if the one in use
 * fails.
 */
final class OldEureka {
  private static final Logger log = LoggerFactory.getLogger(OldEureka.class);
  private static final Pattern URL =
      Pattern.compile("(?i)(https?://)(?:(.*)@)?([\\w.:\\[\\]/~-]+?)/*");
  private static final Duration TIMEOUT = ofSeconds(5);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final Iterator<Server> others;
  private Server server;

  private record Server(String base, Optional<String> credentials) {
    static Server at(String url) {
      Matcher parts = URL.matcher(url);
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "rollcall.eureka.bridge.url takes URLs such as http://eureka:8761/eureka, with commas"
                + " between");
      }
      return new Server(
          parts.group(1) + parts.group(3),
          Optional.ofNullable(parts.group(2))
              .map(
                  user ->
                      Base64.getEncoder()
                          .encodeToString(UriUtils.decode(user, UTF_8).getBytes(UTF_8))));
    }
  }

  OldEureka(String urls) {
    // A password can hold a comma.
    this.others =
        Iterators.cycle(
            Splitter.onPattern("(?i),(?=\\s*https?://)")
                .trimResults()
                .splitToStream(urls.replaceFirst(",\\s*$", ""))
                .map(Server::at)
                .toList());
    this.server = others.next();
  }

  void useNextServer() {
    server = others.next();
  }

  /** Every instance that can be read. The list comes from Eureka's cache, so is up to 30 s old. */
  List<Submission> all() throws InterruptedException {
    List<Submission> found = new ArrayList<>();
    JsonNode applications =
        Bodies.JSON.readTree(expect(200, send("GET", "", null)).body()).required("applications");
    for (JsonNode application : items(applications.path("application"))) {
      for (JsonNode instance : items(application.path("instance"))) {
        try {
          found.add(new Submission(instance, Instant.EPOCH));
        } catch (InvalidInputException e) {
          log.debug("Skipping an instance of the old Eureka", e);
        }
      }
    }
    return found;
  }

  /** One instance as it is now: Eureka does not cache this route. */
  Optional<Submission> find(InstanceKey key) throws InterruptedException {
    HttpResponse<byte[]> response = send("GET", path(key), null);
    return response.statusCode() == 404
        ? Optional.empty()
        : Optional.of(
            new Submission(
                Bodies.JSON.readTree(expect(200, response).body()).path("instance"),
                Instant.EPOCH));
  }

  boolean register(InstanceKey key, JsonNode instance) throws InterruptedException {
    return send("POST", app(key), Map.of("instance", instance)).statusCode() == 204;
  }

  boolean renew(InstanceKey key) throws InterruptedException {
    return send("PUT", path(key), null).statusCode() == 200;
  }

  void cancel(InstanceKey key) throws InterruptedException {
    send("DELETE", path(key), null);
  }

  private HttpResponse<byte[]> send(String method, String path, @Nullable Object body)
      throws InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server.base() + "/apps/" + path))
            .headers(
                HttpHeaders.ACCEPT,
                MediaType.APPLICATION_JSON_VALUE,
                HttpHeaders.CONTENT_TYPE,
                MediaType.APPLICATION_JSON_VALUE)
            .method(
                method,
                body == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofByteArray(Bodies.JSON.writeValueAsBytes(body)));
    server
        .credentials()
        .ifPresent(encoded -> request.header(HttpHeaders.AUTHORIZATION, "Basic " + encoded));
    // A request's own timeout ends with the headers, and this one covers the body too.
    CompletableFuture<HttpResponse<byte[]>> call =
        http.sendAsync(request.build(), BodyHandlers.ofByteArray());
    try {
      return call.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      call.cancel(true);
      throw failure("does not answer", e);
    }
  }

  private HttpResponse<byte[]> expect(int status, HttpResponse<byte[]> response) {
    if (response.statusCode() != status) {
      throw failure("answers with the status " + response.statusCode(), null);
    }
    return response;
  }

  private IllegalStateException failure(String fault, @Nullable Throwable cause) {
    return new IllegalStateException(
        "The old Eureka at " + server.base() + " " + fault + "; its last instances stay", cause);
  }

  /** Old servers give a lone object for a list of one. */
  private static Iterable<JsonNode> items(JsonNode node) {
    return node.isObject() ? List.of(node) : node;
  }

  private static String app(InstanceKey key) {
    return UriUtils.encode(InstanceDocument.appName(key.service()), UTF_8);
  }

  private static String path(InstanceKey key) {
    return app(key) + "/" + UriUtils.encode(key.id(), UTF_8);
  }
}
