package dev.rollcall.api.secrets;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/**
 * Gives each scope that the tokens' Secret lacks a random token. Its arguments are the Secret's
 * name, the folder where it is mounted, and the scopes.
 */
final class TokenFiller {

  private static final int TOKEN_BYTES = 20;
  private static final SecureRandom RANDOM = new SecureRandom();

  private TokenFiller() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    new SecretFiller(args[0], Path.of(args[1]), "auth.existingSecret")
        .fill(
            List.of(args).subList(2, args.length),
            scopes -> scopes.stream().collect(toMap(scope -> scope, scope -> newToken())));
  }

  private static String newToken() {
    byte[] bytes = new byte[TOKEN_BYTES];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
