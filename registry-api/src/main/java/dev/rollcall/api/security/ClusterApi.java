package dev.rollcall.api.security;

import static java.time.Duration.ofSeconds;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.http.HttpStatus;

/** Calls a Kubernetes API server as the registry's own ServiceAccount. */
final class ClusterApi {
  private static final Duration TIMEOUT = ofSeconds(3);

  private final URI cluster;
  private final Path account;
  private @Nullable HttpClient http;

  /** Takes the folder with that account's token and ca.crt. */
  ClusterApi(URI cluster, Path account) {
    this.cluster = cluster;
    this.account = account;
  }

  String get(String path) throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(cluster.resolve(path)));
  }

  void mergePatch(String path, String json) throws IOException, InterruptedException {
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
              .connectTimeout(TIMEOUT)
              .sslContext(SslBundle.of(new PemSslStoreBundle(null, trusted)).createSslContext())
              .build();
    }
    String token = Files.readString(account.resolve("token")).strip();
    HttpResponse<String> answer =
        http.send(
            request.timeout(TIMEOUT).header("Authorization", "Bearer " + token).build(),
            HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() != HttpStatus.OK.value()) {
      throw new IOException("status " + answer.statusCode() + " from " + answer.uri());
    }
    return answer.body();
  }
}
