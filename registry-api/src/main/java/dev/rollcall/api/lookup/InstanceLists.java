package dev.rollcall.api.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Encodes lookup bodies. The common ones are encoded once for each version of a service. */
@Component
final class InstanceLists {
  /** A JSON array of instances, and a hash of it that every replica agrees on. */
  static final class Encoded {
    private final byte[] json;
    private final String hash;

    private Encoded(List<InstanceView> instances) {
      this.json = Bodies.JSON.writeValueAsBytes(instances);
      this.hash = Hashing.farmHashFingerprint64().hashBytes(json).toString();
    }

    String hash() {
      return hash;
    }

    byte[] body(String service, Snapshot snapshot) {
      String head =
          "{\"service\":"
              + Bodies.JSON.writeValueAsString(service)
              + ",\"revision\":\""
              + snapshot.revision()
              + "\",\"stale\":"
              + snapshot.isStale()
              + ",\"instances\":";
      return Bytes.concat(head.getBytes(UTF_8), json, new byte[] {'}'});
    }
  }

  private static final Encoded EMPTY = new Encoded(List.of());

  private final Map<Filter, LoadingCache<Service, Encoded>> caches =
      Map.of(Filter.ROUTABLE, cache(Filter.ROUTABLE), Filter.ALL, cache(Filter.ALL));

  Encoded find(Snapshot snapshot, String name, Filter filter) {
    LoadingCache<Service, Encoded> cache = caches.get(filter);
    return snapshot
        .services()
        .named(name)
        .map(service -> cache == null ? encode(service, filter) : cache.getUnchecked(service))
        .orElse(EMPTY);
  }

  private static LoadingCache<Service, Encoded> cache(Filter filter) {
    return CacheBuilder.newBuilder()
        .weakKeys()
        .build(CacheLoader.from(service -> encode(service, filter)));
  }

  private static Encoded encode(Service service, Filter filter) {
    return new Encoded(
        filter.select(service).stream().map(each -> InstanceView.of(service, each)).toList());
  }
}
