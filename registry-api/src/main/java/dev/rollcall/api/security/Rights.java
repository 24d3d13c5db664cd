package dev.rollcall.api.security;

import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.teams.Team;
import java.util.Optional;
import java.util.Set;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ResponseStatusException;

/** What the bearer of a valid token may do, besides reading. */
public sealed interface Rights {
  /** Why it may not make a request that needs the given scope, if so. */
  Optional<String> objectionTo(String scope);

  /** Refuses a team's request if it gives an instance a further name that is not the team's. */
  static void requireAlias(ServerRequest request, String name) {
    if (request.attribute(Rights.class.getName()).orElse(null) instanceof OfTeam rights) {
      rights
          .team()
          .objectionToService(ServiceNames.normalize(name))
          .ifPresent(
              why -> {
                throw new ResponseStatusException(HttpStatus.FORBIDDEN, why);
              });
    }
  }

  /** Those of a token from the registry's list. */
  record OfScopes(Set<String> scopes) implements Rights {
    @Override
    public Optional<String> objectionTo(String scope) {
      return scopes.contains(Tokens.ADMIN) || scopes.contains(scope)
          ? Optional.empty()
          : Optional.of("This needs a token with the scope " + scope);
    }
  }

  /** Those of a ServiceAccount. */
  record OfTeam(Team team) implements Rights {
    @Override
    public Optional<String> objectionTo(String scope) {
      return scope.startsWith(Tokens.WRITE)
          ? team.objectionToService(scope.substring(Tokens.WRITE.length()))
          : new OfScopes(Set.of()).objectionTo(scope);
    }
  }
}
