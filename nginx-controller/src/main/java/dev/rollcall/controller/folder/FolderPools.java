package dev.rollcall.controller.folder;

import static java.util.stream.Collectors.toMap;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.PoolSettings;
import dev.rollcall.controller.platform.SiteSettings;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gives each pool its folder and its fixed list of gateways. */
final class FolderPools {

  private FolderPools() {}

  static LocalPools of(
      FolderSettings settings,
      GatewaySettings usual,
      SiteSettings site,
      PoolSettings others,
      BooleanSupplier leading) {
    Set<Path> taken = new HashSet<>(Set.of(canonical(settings.upstreams())));
    List<LocalPools.Pool> pools = new ArrayList<>();
    pools.add(
        new LocalPools.Pool(
            Exposure.ofDefaultPool(usual, site.exported()),
            new FilePublisher(canonical(settings.upstreams()), leading),
            listed("rollcall.folder", settings.gateways())));
    others
        .pools()
        .forEach(
            (name, pool) -> {
              String prefix = "rollcall.pools." + name;
              File upstreams = pool.upstreams();
              if (upstreams == null || !taken.add(canonical(upstreams))) {
                throw new IllegalArgumentException(
                    prefix + ".upstreams must name a folder that no other pool has");
              }
              pools.add(
                  new LocalPools.Pool(
                      pool.exposure(name, usual),
                      new FilePublisher(canonical(upstreams), leading),
                      listed(prefix, pool.gateways())));
            });
    return new LocalPools(List.copyOf(pools), removed -> false);
  }

  private static Gateways listed(String prefix, @Nullable List<URI> urls) {
    if (urls == null || urls.stream().anyMatch(url -> url.getHost() == null)) {
      throw new IllegalArgumentException(
          prefix
              + ".gateways must be URLs such as http://gateway:8001"
              + (urls == null ? "" : ", not " + urls));
    }
    Map<String, Gateways.Gateway> byName =
        urls.stream()
            .distinct()
            .collect(toMap(URI::getAuthority, url -> new Gateways.Gateway(url, false)));
    return () -> byName;
  }

  private static Path canonical(File folder) {
    return folder.toPath().toAbsolutePath().normalize();
  }
}
