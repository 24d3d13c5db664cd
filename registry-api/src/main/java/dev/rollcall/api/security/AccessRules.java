package dev.rollcall.api.security;

import static java.util.Objects.requireNonNull;

import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.Router;
import dev.rollcall.core.catalog.ServiceNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.core.Authentication;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Decides whether a caller may make a request. What is not known to be public needs a token. */
final class AccessRules implements ReactiveAuthorizationManager<ServerWebExchange> {
  /** The attribute of an exchange that names who makes a write. */
  static final String ACTOR = "rollcall.actor";

  private static final AuthorizationResult GRANTED = new AuthorizationDecision(true);
  private static final PathPattern ACTUATOR =
      PathPatternParser.defaultInstance.parse("/actuator/**");
  private static final List<PathPattern> PUBLIC =
      Stream.of("/assets/**", "/webjars/**", "/actuator/health/**", "/actuator/prometheus")
          .map(PathPatternParser.defaultInstance::parse)
          .toList();

  private final Router router;

  AccessRules(Router router) {
    this.router = router;
  }

  static ResponseStatusException unauthorized(String reason) {
    return new ResponseStatusException(HttpStatus.UNAUTHORIZED, reason) {
      @Override
      public HttpHeaders getHeaders() {
        // Not Basic, which would make a browser put its own prompt over the dashboard's.
        return new HttpHeaders(
            MultiValueMap.fromSingleValue(Map.of(HttpHeaders.WWW_AUTHENTICATE, "Bearer")));
      }
    };
  }

  @Override
  public Mono<AuthorizationResult> authorize(
      Mono<Authentication> caller, ServerWebExchange exchange) {
    var path = exchange.getRequest().getPath().pathWithinApplication();
    Optional<Router.Match> match = router.match(exchange.getRequest());
    boolean isPublic =
        match
            .map(found -> found.route().access() == Route.Access.PUBLIC)
            .orElseGet(() -> PUBLIC.stream().anyMatch(pattern -> pattern.matches(path)));
    if (isPublic) {
      return Mono.just(GRANTED);
    }
    Optional<String> needed = neededScope(exchange, match);
    return caller
        .switchIfEmpty(
            Mono.error(() -> unauthorized("Send a token, as Bearer or as the password of Basic")))
        .map(
            known -> {
              Rights rights = (Rights) requireNonNull(known.getPrincipal());
              exchange.getAttributes().put(Rights.class.getName(), rights);
              exchange
                  .getAttributes()
                  .put(SignIn.class.getName(), requireNonNull(known.getCredentials()));
              needed
                  .map(rights::require)
                  .ifPresent(actor -> exchange.getAttributes().put(ACTOR, actor));
              return GRANTED;
            });
  }

  /** A scope with which the request would pass. Empty if any valid token will do. */
  Optional<String> neededScope(ServerWebExchange exchange) {
    Optional<Router.Match> match = router.match(exchange.getRequest());
    return match
        .filter(found -> found.route().access() == Route.Access.BY_CONTENT)
        .map(found -> Tokens.ADMIN)
        .or(() -> neededScope(exchange, match));
  }

  private static Optional<String> neededScope(
      ServerWebExchange exchange, Optional<Router.Match> match) {
    return ACTUATOR.matches(exchange.getRequest().getPath().pathWithinApplication())
        ? Optional.of(Tokens.ADMIN)
        : match
            .filter(found -> found.route().access() == Route.Access.WRITE)
            .map(
                found ->
                    Tokens.WRITE
                        + ServiceNames.normalize(requireNonNull(found.variables().get("service"))));
  }
}
