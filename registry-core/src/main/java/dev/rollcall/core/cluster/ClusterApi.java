package dev.rollcall.core.cluster;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import tools.jackson.databind.json.JsonMapper;

/** Calls a Kubernetes API server as the pod's own ServiceAccount. */
public final class ClusterApi {

  /** Where a pod finds its ServiceAccount's token, ca.crt and namespace. */
  public static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  private static final Duration TIMEOUT = ofSeconds(3);

  private final URI cluster;
  private final Path account;
  private @Nullable HttpClient http;

  /** Takes the folder with that account's token and ca.crt. */
  public ClusterApi(URI cluster, Path account) {
    this.cluster = cluster;
    this.account = account;
  }

  public String get(String path) throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(cluster.resolve(path)));
  }

  /** That of the ServiceAccount. */
  public String namespace() throws IOException {
    return Files.readString(account.resolve("namespace")).strip();
  }

  /** The data of a ConfigMap in that namespace. */
  public Map<String, String> configMap(String name) {
    try {
      String found = get("/api/v1/namespaces/" + namespace() + "/configmaps/" + name);
      return JsonMapper.shared()
          .readTree(found)
          .path("data")
          .propertyStream()
          .collect(toMap(Map.Entry::getKey, each -> each.getValue().asString()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the ConfigMap " + name + ": " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public void mergePatch(String path, String json) throws IOException, InterruptedException {
    send(
        HttpRequest.newBuilder(cluster.resolve(path))
            .header("Content-Type", "application/merge-patch+json")
            .method("PATCH", HttpRequest.BodyPublishers.ofString(json)));
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    if (http == null) {
      var trusted = PemSslStoreDetails.forCertificate(Files.readString(account.resolve("ca.crt")));
      http =
          HttpClient.newBuilder()
              // HTTP/2 would stay on a connection that has gone silent.
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(TIMEOUT)
              .sslContext(SslBundle.of(new PemSslStoreBundle(null, trusted)).createSslContext())
              .build();
    }
    String token = Files.readString(account.resolve("token")).strip();
    HttpResponse<String> answer =
        http.send(
            request.timeout(TIMEOUT).header("Authorization", "Bearer " + token).build(),
            HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException("status " + answer.statusCode() + " from " + answer.uri());
    }
    return answer.body();
  }
}
