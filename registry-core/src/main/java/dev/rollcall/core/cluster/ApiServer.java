package dev.rollcall.core.cluster;

import static java.time.Duration.ofSeconds;

import com.google.common.base.Suppliers;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Finds the API server of the cluster that this program runs in. */
public final class ApiServer {

  public static final String NAME = "Kubernetes' API server";

  private static final Logger log = LoggerFactory.getLogger(ApiServer.class);

  private final Set<URI> urls = new HashSet<>();
  private final Supplier<Set<URI>> recent;

  /** Takes the URL of its Service, and the folder of a ServiceAccount, which may be missing. */
  public ApiServer(URI service, Path account) {
    ClusterApi api = new ClusterApi(service, account);
    urls.add(service);
    recent = Suppliers.memoizeWithExpiration(() -> ask(api), ofSeconds(30));
  }

  /** Empty outside a pod. */
  public static Optional<ApiServer> ofThisPod() {
    return Optional.ofNullable(System.getenv("KUBERNETES_SERVICE_HOST"))
        .map(
            host ->
                HostAndPort.fromParts(
                    host,
                    Integer.parseInt(
                        System.getenv().getOrDefault("KUBERNETES_SERVICE_PORT", "443"))))
        .map(service -> new ApiServer(URI.create("https://" + service), ClusterApi.ACCOUNT));
  }

  /** That of its Service, and that of each server which has answered. Blocks. */
  public Set<URI> urls() {
    return recent.get();
  }

  private Set<URI> ask(ClusterApi api) {
    try {
      JsonMapper.shared()
          .readTree(api.get("/api"))
          .findValuesAsString("serverAddress")
          .forEach(address -> urls.add(URI.create("https://" + address)));
    } catch (IOException e) {
      log.debug("The API server does not tell its address", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Set.copyOf(urls);
  }
}
