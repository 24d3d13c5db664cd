package dev.rollcall.api.security;

import static java.time.Duration.ofSeconds;

import com.google.common.base.Throwables;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.source.JWKSecurityContextJWKSet;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.Teams;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.NimbusReactiveJwtDecoder;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Signs in the bearers of a cluster's ServiceAccount tokens, with no request to that cluster. */
final class ServiceAccounts {
  private static final String AUDIENCE = "rollcall";
  private static final Duration CLOCK_SKEW = ofSeconds(60);
  private static final Pattern JWT = Pattern.compile("ey[\\w-]+[.][\\w-]+[.][\\w-]+");
  private static final Pattern SUBJECT = Pattern.compile("system:serviceaccount:([^:]+):[^:]+");

  private final NimbusReactiveJwtDecoder decoder;
  private final Supplier<Optional<Teams>> teams;
  private final String ownNamespace;
  private final Clock clock;

  /** Takes a function that finds the cluster's keys by their id. */
  ServiceAccounts(
      Function<@Nullable String, Flux<JWK>> keys,
      Supplier<Optional<Teams>> teams,
      String ownNamespace,
      Clock clock) {
    this.decoder =
        NimbusReactiveJwtDecoder.withJwkSource(token -> keys.apply(token.getHeader().getKeyID()))
            .jwtProcessorCustomizer(
                processor ->
                    processor.setJWSKeySelector(
                        new JWSVerificationKeySelector<>(
                            JWSAlgorithm.Family.SIGNATURE, new JWKSecurityContextJWKSet())))
            .build();
    // The claims are checked below, where a refusal can say what to change.
    decoder.setJwtValidator(jwt -> OAuth2TokenValidatorResult.success());
    this.teams = teams;
    this.ownNamespace = ownNamespace;
    this.clock = clock;
  }

  /** Empty if the token is of another kind. Fails with the cause if it is refused. */
  Mono<Rights> rightsOf(String token) {
    if (!JWT.matcher(token).matches()) {
      return Mono.empty();
    }
    return Mono.defer(() -> decoder.decode(token))
        .onErrorMap(
            failure ->
                Throwables.getRootCause(failure) instanceof ResponseStatusException known
                    ? known
                    : AccessRules.unauthorized("The token is not signed by the registry's cluster"))
        .map(this::rightsOf);
  }

  private Rights rightsOf(Jwt jwt) {
    if (jwt.getAudience() == null || !jwt.getAudience().contains(AUDIENCE)) {
      throw AccessRules.unauthorized(
          "The token's audience is "
              + jwt.getAudience()
              + "; project one with the audience "
              + AUDIENCE);
    }
    Instant end = jwt.getExpiresAt();
    if (end == null || clock.instant().isAfter(end.plus(CLOCK_SKEW))) {
      throw AccessRules.unauthorized("The token has expired; read its file again for each request");
    }
    Matcher subject = SUBJECT.matcher(String.valueOf(jwt.getSubject()));
    if (!subject.matches()) {
      throw AccessRules.unauthorized("The token is not a ServiceAccount's");
    }
    return new Rights.OfTeam(teamOf(subject.group(1)), subject.group());
  }

  private Team teamOf(String namespace) {
    if (namespace.equals(ownNamespace)) {
      return Team.withOnly(namespace, List.of("*"));
    }
    return teams
        .get()
        .orElseThrow(
            () ->
                new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "The registry has yet to read the list of teams. Try again."))
        .of(namespace)
        .orElseThrow(
            () ->
                new ResponseStatusException(
                    HttpStatus.FORBIDDEN,
                    "The namespace " + namespace + " is not in the operator's list of teams"));
  }
}
