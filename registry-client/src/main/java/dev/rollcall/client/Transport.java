package dev.rollcall.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** HTTP to whichever registry URL last worked. */
final class Transport {

  static final Duration TIMEOUT = ofSeconds(3);

  private final List<URI> urls;
  private final Supplier<String> token;
  private final HttpClient http;
  private final AtomicInteger current = new AtomicInteger();

  Transport(List<URI> urls, Supplier<String> token, @Nullable SSLContext sslContext) {
    this.urls = List.copyOf(urls);
    this.token = token;
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(ofSeconds(1));
    this.http = (sslContext == null ? builder : builder.sslContext(sslContext)).build();
  }

  static URI parseUrl(String text) {
    URI url = URI.create(text.strip().replaceFirst("/+$", ""));
    if (url.getUserInfo() != null) {
      throw new IllegalArgumentException(
          "Give the token as a setting of its own, not in the registry's URL");
    }
    if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
      throw new IllegalArgumentException(
          "The registry's URL must look like http://registry:8761, not " + text);
    }
    return url;
  }

  static String firstLine(Path tokenFile) {
    try {
      return Files.readString(tokenFile).strip().lines().findFirst().orElse("");
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the token file " + tokenFile, e);
    }
  }

  /** Throws {@link RollcallException} if the text is not a JSON object. */
  static JsonObject parse(String json) {
    try {
      return JsonParser.object().from(json);
    } catch (JsonParserException e) {
      throw new RollcallException("The registry sent something that cannot be read", e);
    }
  }

  static Stream<JsonObject> objects(JsonObject parent, String field) {
    JsonArray list = parent.getArray(field, new JsonArray());
    return IntStream.range(0, list.size())
        .mapToObj(index -> list.getObject(index, new JsonObject()));
  }

  static String escape(String segment) {
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }

  /**
   * Tries each URL until one gives an answer below 500.
   *
   * @throws RollcallException if none does
   */
  HttpResponse<String> send(String method, String path, @Nullable Object body, Duration timeout)
      throws InterruptedException {
    RollcallException failure = null;
    for (int tries = 0; tries < urls.size(); tries++) {
      int index = current();
      HttpRequest request =
          request(index, path)
              .timeout(timeout)
              .header("Content-Type", "application/json")
              .method(
                  method,
                  body == null
                      ? BodyPublishers.noBody()
                      : BodyPublishers.ofString(JsonWriter.string(body)))
              .build();
      try {
        HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
        if (response.statusCode() < 500) {
          return response;
        }
        failure = refusal(response);
      } catch (IOException e) {
        failure = new RollcallException(urls.get(index) + " did not answer: " + e, e);
      }
      failOver(index);
    }
    throw requireNonNull(failure);
  }

  <T> CompletableFuture<HttpResponse<T>> stream(
      int index, String path, HttpResponse.BodyHandler<T> handler) {
    return http.sendAsync(request(index, path).timeout(TIMEOUT).build(), handler);
  }

  int current() {
    return current.get();
  }

  /** Moves on from a URL that failed, unless another thread has already. */
  void failOver(int failed) {
    current.compareAndSet(failed, (failed + 1) % urls.size());
  }

  static RollcallException refusal(HttpResponse<String> response) {
    return new RollcallException(
        "The registry answered " + response.statusCode() + " " + response.body().strip(), null);
  }

  private HttpRequest.Builder request(int index, String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(urls.get(index) + path));
    String secret = token.get().strip();
    if (secret.chars().anyMatch(Character::isISOControl)) {
      // The JDK would refuse it too, but with the token in its message.
      throw new RollcallException("The token must be a single line", null);
    }
    return secret.isEmpty() ? request : request.header("Authorization", "Bearer " + secret);
  }
}
