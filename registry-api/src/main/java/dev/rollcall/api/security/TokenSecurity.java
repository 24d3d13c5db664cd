package dev.rollcall.api.security;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rollcall.api.http.Router;
import dev.rollcall.core.admission.Infrastructure;
import dev.rollcall.core.cluster.ApiServer;
import dev.rollcall.core.cluster.ClusterApi;
import dev.rollcall.core.history.Stamps;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.teams.TeamSettings;
import dev.rollcall.core.teams.TeamSource;
import dev.rollcall.core.time.SteadyClock;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.server.authentication.AuthenticationWebFilter;
import org.springframework.security.web.server.authentication.ServerHttpBasicAuthenticationConverter;
import org.springframework.security.web.server.authorization.AuthorizationWebFilter;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/**
 * Spring Security's two filters, a log of refusals, and the actor for the history: there are no
 * sessions, cookies or forms to protect.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("rollcall.security.tokens")
@EnableConfigurationProperties(TeamSettings.class)
class TokenSecurity {
  private static final String BEARER = "Bearer ";
  private static final ServerHttpBasicAuthenticationConverter BASIC =
      new ServerHttpBasicAuthenticationConverter();

  @Bean
  TokenSource tokenSource(SecuritySettings settings) throws IOException {
    return new TokenSource(
        requireNonNull(
                settings.tokens(), "rollcall.security.tokens is blank; name a file or a folder")
            .toPath());
  }

  @Bean
  Loop tokenReader(TokenSource tokens) {
    return new Loop("Reading tokens", tokens::reread);
  }

  @Bean
  @ConditionalOnProperty("rollcall.security.cluster-url")
  ClusterKeys clusterKeys(SecuritySettings settings, SteadyClock clock) {
    return new ClusterKeys(cluster(settings), clock);
  }

  @Bean
  @ConditionalOnProperty("rollcall.security.cluster-url")
  ServiceAccounts serviceAccounts(
      SecuritySettings settings, TeamSource teams, Clock clock, ClusterKeys keys)
      throws IOException {
    return new ServiceAccounts(keys::withId, teams::known, cluster(settings).namespace(), clock);
  }

  @Bean
  @ConditionalOnProperty("rollcall.security.cluster-url")
  TeamSource teams(SecuritySettings settings, TeamSettings teams) {
    return new TeamSource(teams, cluster(settings)::configMap);
  }

  @Bean
  @ConditionalOnProperty("rollcall.security.cluster-url")
  Infrastructure signInServer(SecuritySettings settings) {
    return new Infrastructure(ApiServer.NAME, () -> List.of(requireNonNull(settings.clusterUrl())));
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
                    boolean offered =
                        exchange
                            .getRequest()
                            .getHeaders()
                            .containsHeader(HttpHeaders.AUTHORIZATION);
                    rules
                        .neededScope(exchange)
                        .or(() -> Optional.of(Tokens.READ).filter(scope -> offered))
                        .ifPresent(scope -> refusals.note(scope, failure));
                  }
                });
  }

  @Bean
  @Order(1)
  WebFilter authentication(TokenSource tokens, Optional<ServiceAccounts> accounts) {
    ReactiveAuthenticationManager manager =
        offered -> {
          String password = String.valueOf(offered.getCredentials());
          SignIn signIn =
              new SignIn(password.isEmpty() ? offered.getName() : password, tokens, accounts);
          return signIn
              .rights()
              .map(
                  rights ->
                      UsernamePasswordAuthenticationToken.authenticated(rights, signIn, List.of()));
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

  @Bean
  @Order(3)
  WebFilter actor() {
    return (exchange, chain) -> {
      String actor = exchange.getAttribute(AccessRules.ACTOR);
      return actor == null
          ? chain.filter(exchange)
          : chain.filter(exchange).contextWrite(Stamps.actingAs(actor));
    };
  }

  private static ClusterApi cluster(SecuritySettings settings) {
    return new ClusterApi(
        requireNonNull(settings.clusterUrl()), settings.serviceAccountFolder().toPath());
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
