package dev.rollcall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls the registry. HttpURLConnection starts several times sooner than HttpClient. */
final class RegistryApi {
  private static final Duration CONNECT_TIMEOUT = ofSeconds(3);
  private static final Duration ANSWER_TIMEOUT = ofSeconds(10);

  private final List<String> urls;
  private final Optional<String> token;

  /**
   * Takes one URL, or several between commas, of which the first that accepts a connection counts.
   */
  RegistryApi(String urls, Optional<String> token) {
    this.urls =
        Stream.of(urls.strip().split("[,\\s]+", -1))
            .map(url -> (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", ""))
            .toList();
    this.token = token;
    // The message of Java's own check would quote the token.
    if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
      throw new Failure("The token has a space, a line break or a character that is not ASCII");
    }
  }

  static String encode(String text) {
    return URLEncoder.encode(text.strip(), UTF_8).replace("+", "%20");
  }

  static String service(String service) {
    return "/v1/services/" + encode(service);
  }

  static String instance(String service, String id) {
    return service(service) + "/instances/" + encode(id);
  }

  JsonObject get(String path) {
    return send("GET", path, null, Duration.ZERO);
  }

  /** Throws a {@link Failure} unless the status is from 200 to 299. */
  JsonObject send(String method, String path, @Nullable JsonObject body, Duration wait) {
    List<String> faults = new ArrayList<>();
    for (String url : urls) {
      HttpURLConnection connection;
      try {
        connection = open(method, url + path, body != null, wait);
      } catch (IOException | IllegalArgumentException e) {
        faults.add(
            url
                + " ("
                + (e instanceof UnknownHostException ? "unknown host" : e.getMessage())
                + ")");
        continue;
      }
      try {
        return exchange(connection, body);
      } catch (IOException e) {
        throw new Failure(
            url
                + " did not answer ("
                + e.getMessage()
                + ")"
                + (method.equals("GET") ? "" : "; the change may have been made"));
      } catch (JsonParserException e) {
        throw new Failure(url + " does not answer as a Rollcall registry does; check ROLLCALL_URL");
      }
    }
    throw new Failure(
        "Cannot reach the registry at " + String.join(" or ", faults) + "; check ROLLCALL_URL");
  }

  private HttpURLConnection open(String method, String url, boolean hasBody, Duration wait)
      throws IOException {
    if (!(URI.create(url).toURL().openConnection() instanceof HttpURLConnection connection)) {
      throw new IOException("not an http or https URL");
    }
    connection.setRequestMethod(method);
    connection.setDoOutput(hasBody);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    connection.setReadTimeout((int) ANSWER_TIMEOUT.plus(wait).toMillis());
    connection.setRequestProperty("Content-Type", "application/json");
    token.ifPresent(value -> connection.setRequestProperty("Authorization", "Bearer " + value));
    connection.connect();
    return connection;
  }

  private static JsonObject exchange(HttpURLConnection connection, @Nullable JsonObject body)
      throws IOException, JsonParserException {
    if (body != null) {
      connection.getOutputStream().write(JsonWriter.string(body).getBytes(UTF_8));
    }
    int status = connection.getResponseCode();
    InputStream stream = status < 400 ? connection.getInputStream() : connection.getErrorStream();
    String text = stream == null ? "" : new String(stream.readAllBytes(), UTF_8);
    if (status / 100 == 2) {
      return text.isEmpty() ? new JsonObject() : JsonParser.object().from(text);
    }
    boolean isProblem =
        String.valueOf(connection.getContentType()).startsWith("application/problem+json");
    String detail =
        isProblem
            ? JsonParser.object().from(text).getString("detail", "")
            : connection.getURL() + " answered with the status " + status;
    boolean undecided =
        status == HttpURLConnection.HTTP_UNAVAILABLE
            && !connection.getRequestMethod().equals("GET");
    String advice =
        status == HttpURLConnection.HTTP_UNAUTHORIZED
            ? "; set ROLLCALL_TOKEN"
            : undecided ? " The change may have been made." : "";
    throw new Failure(status, detail + advice);
  }
}
