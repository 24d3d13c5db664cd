package dev.rollcall.core.etcd;

import java.io.File;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How to reach etcd.
 *
 * @param endpoints one URL for each member; they are tried in turn
 * @param caFile the PEM certificates to trust in place of the JVM's
 * @param certFile a PEM client certificate, with its key in {@code keyFile}
 */
@ConfigurationProperties("rollcall.etcd")
public record EtcdSettings(
    @DefaultValue("http://127.0.0.1:2379") List<URI> endpoints,
    @Nullable String username,
    @Nullable String password,
    @Nullable File caFile,
    @Nullable File certFile,
    @Nullable File keyFile) {

  public EtcdSettings {
    if (endpoints.isEmpty()
        || endpoints.stream().anyMatch(url -> url.getHost() == null || url.getPort() < 0)) {
      throw new IllegalArgumentException(
          "rollcall.etcd.endpoints must be URLs with a port, such as http://etcd:2379, not "
              + endpoints);
    }
    if ((username == null) != (password == null)) {
      throw new IllegalArgumentException(
          "Set both rollcall.etcd.username and rollcall.etcd.password, or neither");
    }
    if ((certFile == null) != (keyFile == null)) {
      throw new IllegalArgumentException(
          "Set both rollcall.etcd.cert-file and rollcall.etcd.key-file, or neither");
    }
  }

  @Override
  public String toString() {
    return "etcd at " + endpoints;
  }
}
