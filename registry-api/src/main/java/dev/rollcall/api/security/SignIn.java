package dev.rollcall.api.security;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.springframework.web.reactive.function.server.ServerRequest;
import reactor.core.publisher.Mono;

/** A token that was offered with a request, which can be checked again while the answer lasts. */
public final class SignIn {

  private static final Duration CHECK_INTERVAL = ofSeconds(5);

  private final String token;
  private final TokenSource tokens;
  private final Optional<ServiceAccounts> accounts;

  SignIn(String token, TokenSource tokens, Optional<ServiceAccounts> accounts) {
    this.token = token;
    this.tokens = tokens;
    this.accounts = accounts;
  }

  /** Completes once the request's token has been removed or has expired. */
  public static Mono<Void> endOf(ServerRequest request) {
    return request
        .attribute(SignIn.class.getName())
        .map(SignIn.class::cast)
        .map(SignIn::end)
        .orElse(Mono.never());
  }

  /** Fails with the cause if the token is refused. */
  Mono<Rights> rights() {
    Set<String> scopes = tokens.current().scopes(token);
    if (!scopes.isEmpty()) {
      return Mono.just(new Rights.OfScopes(scopes));
    }
    return accounts
        .map(cluster -> cluster.rightsOf(token))
        .orElse(Mono.empty())
        .switchIfEmpty(Mono.error(() -> AccessRules.unauthorized("The token is not valid")));
  }

  private Mono<Void> end() {
    return Mono.delay(CHECK_INTERVAL).flatMap(due -> rights()).repeat().then().onErrorComplete();
  }
}
