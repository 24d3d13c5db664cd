package dev.rollcall.api.security;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.time.SteadyClock;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;

/** The keys with which a cluster signs tokens. The last ones stay while it is out of reach. */
final class ClusterKeys {
  private static final Duration TIMEOUT = ofSeconds(3);
  private static final Duration INTERVAL = ofMinutes(5);

  /** Anyone can send a token that names an unknown key. */
  private static final Duration SHORTEST_INTERVAL = ofSeconds(5);

  private final URI url;
  private final Path account;
  private final SteadyClock clock;
  private final Loop loop = new Loop("Reading the cluster's keys", this::round);
  private volatile @Nullable List<JWK> keys;
  private @Nullable HttpClient http;
  private Instant notBefore = Instant.MIN;

  /** Takes the folder with the registry's own token and ca.crt. */
  ClusterKeys(URI cluster, Path account, SteadyClock clock) {
    this.url = cluster.resolve("/openid/v1/jwks");
    this.account = account;
    this.clock = clock;
  }

  Loop loop() {
    return loop;
  }

  Flux<JWK> withId(@Nullable String id) {
    List<JWK> known = keys;
    if (known == null) {
      return Flux.error(
          new ResponseStatusException(
              HttpStatus.SERVICE_UNAVAILABLE,
              "The registry has yet to read its cluster's keys. Try again."));
    }
    List<JWK> found = known.stream().filter(key -> Objects.equals(id, key.getKeyID())).toList();
    if (found.isEmpty()) {
      loop.wake();
    }
    return Flux.fromIterable(found);
  }

  private Duration round() throws InterruptedException {
    Duration early = Duration.between(clock.instant(), Comparators.max(notBefore, clock.instant()));
    if (early.toMillis() > 0) {
      return early;
    }
    try {
      keys = fetch();
    } catch (IOException | ParseException e) {
      throw new IllegalStateException(url + " gave no keys: " + e, e);
    }
    notBefore = clock.instant().plus(SHORTEST_INTERVAL);
    return INTERVAL;
  }

  private List<JWK> fetch() throws IOException, InterruptedException, ParseException {
    if (http == null) {
      var trusted = PemSslStoreDetails.forCertificate(Files.readString(account.resolve("ca.crt")));
      http =
          HttpClient.newBuilder()
              .connectTimeout(TIMEOUT)
              .sslContext(SslBundle.of(new PemSslStoreBundle(null, trusted)).createSslContext())
              .build();
    }
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header(
                    "Authorization", "Bearer " + Files.readString(account.resolve("token")).strip())
                .build(),
            HttpResponse.BodyHandlers.ofString());
    if (answer.statusCode() != HttpStatus.OK.value()) {
      throw new IOException("status " + answer.statusCode());
    }
    return JWKSet.parse(answer.body()).getKeys();
  }
}
