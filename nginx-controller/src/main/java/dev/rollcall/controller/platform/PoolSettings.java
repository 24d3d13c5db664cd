package dev.rollcall.controller.platform;

import static java.util.Objects.requireNonNullElse;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.text.NamePatterns;
import java.io.File;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The pools of gateways besides the default one, by name. */
@ConfigurationProperties("rollcall")
public record PoolSettings(@DefaultValue Map<String, Pool> pools) {

  /**
   * One pool. Where the last three are null, it does as the default pool does.
   *
   * @param upstreams outside Kubernetes, the folder that its gateways read
   * @param gateways outside Kubernetes, the URL of each gateway's admin port
   * @param gatewaysExpected in Kubernetes, false if it has no gateway on purpose
   * @param services patterns of those that have automatic routes
   */
  public record Pool(
      @Nullable File upstreams,
      @Nullable List<URI> gateways,
      @DefaultValue("true") boolean gatewaysExpected,
      @DefaultValue List<String> services,
      @Nullable String domain,
      @Nullable Boolean verifyTls,
      @Nullable Boolean trafficMetrics) {

    public Exposure exposure(String name, GatewaySettings usual) {
      String prefix = "rollcall.pools." + name;
      List<String> patterns =
          services.stream().map(ServiceNames::normalize).filter(each -> !each.isEmpty()).toList();
      if (!patterns.stream().allMatch(each -> each.matches("[a-z0-9._-]*[*]?"))) {
        throw new IllegalArgumentException(
            prefix + ".services must be names, or prefixes such as web-*, not " + services);
      }
      return new Exposure(
          name,
          GatewaySettings.requireDomain(
              prefix + ".domain", requireNonNullElse(domain, usual.domain())),
          new NamePatterns(patterns),
          false,
          NamePatterns.NONE,
          requireNonNullElse(verifyTls, usual.verifyTls()),
          requireNonNullElse(trafficMetrics, usual.trafficMetrics()));
    }
  }

  public PoolSettings {
    Map<String, Pool> byName = new TreeMap<>();
    for (var entry : pools.entrySet()) {
      String name = PoolNames.require("rollcall.pools", entry.getKey());
      if (name.equals(PoolNames.DEFAULT)) {
        throw new IllegalArgumentException(
            "rollcall.pools cannot have a pool named default; rollcall.gateway sets up that one");
      }
      byName.put(name, entry.getValue());
    }
    pools = byName;
  }
}
