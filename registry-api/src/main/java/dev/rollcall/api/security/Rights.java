package dev.rollcall.api.security;

import dev.rollcall.core.teams.Team;
import java.util.Optional;
import java.util.Set;

/** What the bearer of a valid token may do, besides reading. */
interface Rights {
  /** Why it may not make a request that needs the given scope, if so. */
  Optional<String> objectionTo(String scope);

  static Rights of(Set<String> scopes) {
    return scope ->
        scopes.contains(Tokens.ADMIN) || scopes.contains(scope)
            ? Optional.empty()
            : Optional.of("This needs a token with the scope " + scope);
  }

  static Rights of(Team team) {
    return scope ->
        scope.startsWith(Tokens.WRITE)
            ? team.objectionToService(scope.substring(Tokens.WRITE.length()))
            : of(Set.of()).objectionTo(scope);
  }
}
