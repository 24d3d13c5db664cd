package dev.rollcall.api.security;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import dev.rollcall.core.cluster.ClusterApi;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.time.SteadyClock;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;

/** The keys with which a cluster signs tokens. The last ones stay while it is out of reach. */
final class ClusterKeys implements Looping {
  private static final Duration INTERVAL = ofMinutes(5);

  /** Anyone can send a token that names an unknown key. */
  private static final Duration SHORTEST_INTERVAL = ofSeconds(5);

  private final ClusterApi cluster;
  private final SteadyClock clock;
  private final Loop loop = new Loop("Reading the cluster's keys", this::round);
  private volatile @Nullable List<JWK> keys;
  private Instant notBefore = Instant.MIN;

  ClusterKeys(ClusterApi cluster, SteadyClock clock) {
    this.cluster = cluster;
    this.clock = clock;
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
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
      keys = JWKSet.parse(cluster.get("/openid/v1/jwks")).getKeys();
    } catch (IOException | ParseException e) {
      throw new IllegalStateException("The cluster gave no keys: " + e, e);
    }
    notBefore = clock.instant().plus(SHORTEST_INTERVAL);
    return INTERVAL;
  }
}
