package dev.rollcall.api.secrets;

import dev.rollcall.core.cluster.ClusterApi;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Adds the keys that a Secret lacks, so that of several pods that start together only one does. */
final class SecretFiller {

  private static final URI CLUSTER = URI.create("https://kubernetes.default.svc");
  private static final int TRIES = 5;
  private static final long PAUSE_MILLIS = 500;

  private final ClusterApi cluster = new ClusterApi(CLUSTER, ClusterApi.ACCOUNT);
  private final String name;
  private final Path mount;
  private final String ownSecretValue;

  /** Takes the folder where it is mounted, and the Helm value that names a Secret of the user's. */
  SecretFiller(String name, Path mount, String ownSecretValue) {
    this.name = name;
    this.mount = mount;
    this.ownSecretValue = ownSecretValue;
  }

  /** Takes a function that gives the values to write, for the keys that are missing. */
  void fill(List<String> keys, Function<List<String>, Map<String, String>> make)
      throws IOException, InterruptedException {
    // Only a first start needs the API server.
    if (keys.stream().map(mount::resolve).allMatch(Files::exists)) {
      return;
    }
    for (int tries = 1; ; tries++) {
      try {
        tryToFill(keys, make);
        return;
      } catch (IOException e) {
        if (tries == TRIES) {
          throw new IOException(
              "Cannot fill the Secret " + name + "; make one yourself, and set " + ownSecretValue,
              e);
        }
        Thread.sleep(PAUSE_MILLIS);
      }
    }
  }

  /**
   * The patch names the version that was read, so it fails if another pod has filled the Secret.
   */
  private void tryToFill(List<String> keys, Function<List<String>, Map<String, String>> make)
      throws IOException, InterruptedException {
    String path = "/api/v1/namespaces/" + cluster.namespace() + "/secrets/" + name;
    JsonNode secret = JsonMapper.shared().readTree(cluster.get(path));
    List<String> missing = keys.stream().filter(key -> !secret.path("data").has(key)).toList();
    if (!missing.isEmpty()) {
      Map<String, String> version =
          Map.of("resourceVersion", secret.at("/metadata/resourceVersion").asString());
      cluster.mergePatch(
          path,
          JsonMapper.shared()
              .writeValueAsString(Map.of("metadata", version, "stringData", make.apply(missing))));
    }
  }
}
