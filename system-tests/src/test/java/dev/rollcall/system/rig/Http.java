package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Plain requests below one base URL. */
public class Http {
  public static final JsonMapper JSON = new JsonMapper();

  static {
    System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
  }

  static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(ofSeconds(2))
          .build();

  public record Reply(int status, HttpHeaders headers, String body) {
    public JsonNode json() {
      return JSON.readTree(body);
    }

    public String header(String name) {
      return headers.firstValue(name).orElse(null);
    }

    public Reply expect(int expected) {
      assertThat(status).as(body).isEqualTo(expected);
      return this;
    }
  }

  private final String base;
  private final String[] standingHeaders;

  public Http(String base, String... standingHeaders) {
    this.base = base;
    this.standingHeaders = standingHeaders;
  }

  public String url() {
    return base;
  }

  public Reply get(String path, String... headers) {
    return send("GET", path, "", headers);
  }

  public Reply put(String path, String body) {
    return send("PUT", path, body);
  }

  public Reply delete(String path) {
    return send("DELETE", path, "");
  }

  public Reply send(String method, String path, String body, String... headers) {
    HttpRequest request =
        request(path, headers).method(method, BodyPublishers.ofString(body)).build();
    HttpResponse<String> response = unchecked(() -> CLIENT.send(request, BodyHandlers.ofString()));
    return new Reply(response.statusCode(), response.headers(), response.body());
  }

  public HttpRequest.Builder request(String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + path)).timeout(ofSeconds(60));
    for (String[] pairs : List.of(standingHeaders, headers)) {
      if (pairs.length > 0) {
        request.headers(pairs);
      }
    }
    return request;
  }

  /** Collects a response's lines in the background, for as long as the server sends them. */
  public List<String> lines(String path) {
    List<String> lines = new CopyOnWriteArrayList<>();
    stream(path).subscribe(lines::add);
    return lines;
  }

  /** Returns once the response has begun. */
  public Flux<String> stream(String path) {
    Stream<String> body =
        unchecked(() -> CLIENT.send(request(path).build(), BodyHandlers.ofLines())).body();
    return Flux.fromStream(body).subscribeOn(Schedulers.newSingle("lines", true)).onErrorComplete();
  }
}
