package dev.rollcall.controller.traffic;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.Route;
import dev.rollcall.core.routes.RouteTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a line's labels in the catalog, so that no request can make up a series. */
final class Labeller {
  /** Either text is empty if there is none. */
  record Labels(String service, String version) {}

  private record Place(String service, String peer) {}

  /** Requests end, and their lines come, after their instance has left. */
  private final Cache<Place, String> departed =
      CacheBuilder.newBuilder().maximumSize(10_000).build();

  /** By identity, since an unchanged service is the same object. */
  private final Cache<Service, Map<String, Instance>> byPeer =
      CacheBuilder.newBuilder().weakKeys().build();

  private volatile Services services = Services.NONE;
  private volatile Set<String> routed = Set.of();

  void follow(Services next, List<Change> changes) {
    for (Change change : changes) {
      Instance before = change.before();
      if (before != null && before.endpoint().isUsable()) {
        departed.put(new Place(change.key().service(), peer(before)), version(before));
      }
    }
    services = next;
  }

  /** A service that a route names, or a peer has, has a series also while it has no instance. */
  void follow(RouteTable table, Set<String> atPeers) {
    routed =
        Stream.concat(table.routes().stream().map(Route::service), atPeers.stream())
            .collect(toSet());
  }

  Labels of(Line line) {
    String name = ServiceNames.normalize(line.service());
    Optional<Service> service = services.named(name);
    Optional<String> version =
        instanceAt(name, line.peer())
            .map(Labeller::version)
            .or(() -> Optional.ofNullable(departed.getIfPresent(new Place(name, line.peer()))));
    boolean known = service.isPresent() || version.isPresent() || routed.contains(name);
    return new Labels(known ? name : "", version.orElse(""));
  }

  Optional<Instance> instanceAt(String service, String peer) {
    return services
        .named(ServiceNames.normalize(service))
        .map(found -> byPeer.asMap().computeIfAbsent(found, Labeller::index).get(peer));
  }

  /** Of two instances at one address, a routable one counts. */
  private static Map<String, Instance> index(Service service) {
    return Stream.concat(service.routable().stream(), service.instances().stream())
        .filter(each -> each.endpoint().isUsable())
        .collect(toMap(Labeller::peer, each -> each, (first, second) -> first));
  }

  private static String peer(Instance instance) {
    return instance.endpoint().authority();
  }

  private static String version(Instance instance) {
    return requireNonNullElse(instance.traits().version(), "");
  }
}
