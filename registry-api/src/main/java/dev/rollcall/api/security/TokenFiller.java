package dev.rollcall.api.security;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The chart's init container: gives each scope that the tokens' Secret lacks a random token. Its
 * arguments are the Secret's name, the folder where it is mounted, and the scopes.
 */
final class TokenFiller {
  private static final URI CLUSTER = URI.create("https://kubernetes.default.svc");
  private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
  private static final int TOKEN_BYTES = 20;
  private static final int TRIES = 5;
  private static final long PAUSE_MILLIS = 500;

  private final ClusterApi cluster = new ClusterApi(CLUSTER, ACCOUNT);
  private final SecureRandom random = new SecureRandom();

  private TokenFiller() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> scopes = List.of(args).subList(2, args.length);
    // Only a first start needs the API server.
    if (scopes.stream().allMatch(scope -> Files.exists(Path.of(args[1], scope)))) {
      return;
    }
    String secret =
        "/api/v1/namespaces/"
            + Files.readString(ACCOUNT.resolve("namespace")).strip()
            + "/secrets/"
            + args[0];
    TokenFiller filler = new TokenFiller();
    for (int tries = 1; ; tries++) {
      try {
        filler.fill(secret, scopes);
        return;
      } catch (IOException e) {
        if (tries == TRIES) {
          throw new IOException(
              "Cannot put tokens in the Secret "
                  + args[0]
                  + "; make one yourself, and set auth.existingSecret",
              e);
        }
        Thread.sleep(PAUSE_MILLIS);
      }
    }
  }

  /**
   * The patch names the version that was read, so it fails if another pod has filled the Secret.
   */
  private void fill(String path, List<String> scopes) throws IOException, InterruptedException {
    JsonNode secret = JsonMapper.shared().readTree(cluster.get(path));
    Map<String, String> missing =
        scopes.stream()
            .filter(scope -> !secret.path("data").has(scope))
            .collect(toMap(scope -> scope, scope -> newToken()));
    if (!missing.isEmpty()) {
      Map<String, String> version =
          Map.of("resourceVersion", secret.at("/metadata/resourceVersion").asString());
      cluster.mergePatch(
          path,
          JsonMapper.shared()
              .writeValueAsString(Map.of("metadata", version, "stringData", missing)));
    }
  }

  private String newToken() {
    byte[] bytes = new byte[TOKEN_BYTES];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
