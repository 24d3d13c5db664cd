package dev.rollcall.api.security;

import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.teams.Team;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ResponseStatusException;

/** What the bearer of a valid token may do, besides reading. */
public sealed interface Rights {
  /** Why it may not make a request that needs the given scope, if so. */
  Optional<String> objectionTo(String scope);

  /** How the history names the bearer, for a request that needs the given scope. */
  String actor(String scope);

  /**
   * Refuses a request unless it may write a service, or with none, everything. Gives its actor, if
   * the registry asks for tokens.
   */
  static Optional<String> requireWrite(ServerRequest request, @Nullable String service) {
    String scope = service == null ? Tokens.ADMIN : Tokens.WRITE + service;
    return request
        .attribute(Rights.class.getName())
        .map(Rights.class::cast)
        .map(rights -> rights.require(scope));
  }

  /** Like {@link #requireWrite}, for undoing what an actor did. An admin's work takes an admin. */
  static Optional<String> requireUndo(
      ServerRequest request, @Nullable String service, @Nullable String actor) {
    return requireWrite(request, Tokens.ADMIN.equals(actor) ? null : service);
  }

  /** Refuses a request that needs a scope which the bearer lacks, and otherwise gives its actor. */
  default String require(String scope) {
    objectionTo(scope)
        .ifPresent(
            why -> {
              throw new ResponseStatusException(HttpStatus.FORBIDDEN, why);
            });
    return actor(scope);
  }

  /** Refuses a request that claims a VIP address, unless it may write the service of that name. */
  static void requireVip(ServerRequest request, String vip) {
    request
        .attribute(Rights.class.getName())
        .map(Rights.class::cast)
        .flatMap(rights -> rights.objectionTo(Tokens.WRITE + ServiceNames.normalize(vip)))
        .ifPresent(
            why -> {
              throw new ResponseStatusException(
                  HttpStatus.FORBIDDEN, "Cannot claim the VIP address " + vip + ". " + why);
            });
  }

  /** Those of a token from the registry's list. */
  record OfScopes(Set<String> scopes) implements Rights {
    @Override
    public Optional<String> objectionTo(String scope) {
      return scopes.contains(Tokens.ADMIN) || scopes.contains(scope)
          ? Optional.empty()
          : Optional.of("This needs a token with the scope " + scope);
    }

    @Override
    public String actor(String scope) {
      return scopes.contains(Tokens.ADMIN) ? Tokens.ADMIN : scope;
    }
  }

  /** Those of a ServiceAccount. */
  record OfTeam(Team team, String account) implements Rights {
    @Override
    public String actor(String scope) {
      return account;
    }

    @Override
    public Optional<String> objectionTo(String scope) {
      return scope.startsWith(Tokens.WRITE)
          ? team.objectionToService(scope.substring(Tokens.WRITE.length()))
          : new OfScopes(Set.of()).objectionTo(scope);
    }
  }
}
