package dev.rollcall.api.security;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rollcall.api.http.Router;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import dev.rollcall.core.time.SteadyClock;
import java.io.IOException;
import java.util.Set;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.web.server.authentication.AuthenticationWebFilter;
import org.springframework.security.web.server.authentication.ServerHttpBasicAuthenticationConverter;
import org.springframework.security.web.server.authorization.AuthorizationWebFilter;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/**
 * Spring Security's two filters and a log of refusals: there are no sessions, cookies or forms to
 * protect.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("rollcall.security.tokens")
class TokenSecurity {
  private static final String BEARER = "Bearer ";
  private static final ServerHttpBasicAuthenticationConverter BASIC =
      new ServerHttpBasicAuthenticationConverter();

  @Bean
  TokenSource tokenSource(SecuritySettings settings, Supervisor supervisor) throws IOException {
    TokenSource tokens =
        new TokenSource(
            requireNonNull(
                    settings.tokens(), "rollcall.security.tokens is blank; name a file or a folder")
                .toPath());
    supervisor.supervise(new Loop("Reading tokens", tokens::reread));
    return tokens;
  }

  @Bean
  @Order(0)
  WebFilter refusalLog(Router router, SteadyClock clock) {
    AccessRules rules = new AccessRules(router);
    RefusalLog refusals = new RefusalLog(clock);
    Set<HttpStatusCode> refusing = Set.of(HttpStatus.UNAUTHORIZED, HttpStatus.FORBIDDEN);
    return (exchange, chain) ->
        chain
            .filter(exchange)
            .doOnError(
                ResponseStatusException.class,
                failure -> {
                  if (refusing.contains(failure.getStatusCode())) {
                    rules.neededScope(exchange).ifPresent(scope -> refusals.note(scope, failure));
                  }
                });
  }

  @Bean
  @Order(1)
  WebFilter authentication(TokenSource tokens) {
    ReactiveAuthenticationManager manager =
        offered -> {
          String password = String.valueOf(offered.getCredentials());
          Set<String> scopes =
              tokens.current().scopes(password.isEmpty() ? offered.getName() : password);
          return scopes.isEmpty()
              ? Mono.error(AccessRules.unauthorized("The token is not valid"))
              : Mono.just(
                  UsernamePasswordAuthenticationToken.authenticated(
                      "token", null, AuthorityUtils.createAuthorityList(scopes)));
        };
    AuthenticationWebFilter filter = new AuthenticationWebFilter(manager);
    filter.setServerAuthenticationConverter(TokenSecurity::offeredToken);
    return filter;
  }

  @Bean
  @Order(2)
  WebFilter authorization(Router router) {
    return new AuthorizationWebFilter(new AccessRules(router));
  }

  private static Mono<Authentication> offeredToken(ServerWebExchange exchange) {
    String header =
        requireNonNullElse(
            exchange.getRequest().getHeaders().getFirst(HttpHeaders.AUTHORIZATION), "");
    return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? Mono.just(
            UsernamePasswordAuthenticationToken.unauthenticated(
                "", header.substring(BEARER.length()).strip()))
        : BASIC.convert(exchange);
  }
}
