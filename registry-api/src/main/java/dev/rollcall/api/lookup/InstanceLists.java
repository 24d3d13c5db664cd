package dev.rollcall.api.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import java.lang.ref.WeakReference;
import java.util.List;
import org.springframework.stereotype.Component;

/** Encodes lookup bodies, and caches the newest for each service and filter. */
@Component
public final class InstanceLists {
  private static final int MAX_CACHED_BYTES = 32 << 20;
  private static final int BYTES_FOR_AN_ENTRY = 256;
  private static final byte[] END = {'}'};

  /** A JSON array of instances, and a hash of it that every replica agrees on. */
  public static final class Encoded {
    private final byte[] json;
    private final String hash;

    private Encoded(List<InstanceView> instances) {
      this.json = Bodies.JSON.writeValueAsBytes(instances);
      this.hash = Hashing.farmHashFingerprint64().hashBytes(json).toString();
    }

    public String hash() {
      return hash;
    }

    /** The parts of a body. All callers share the large one, so none may change it. */
    public List<byte[]> body(String service, Snapshot snapshot) {
      String head =
          "{\"service\":"
              + Bodies.JSON.writeValueAsString(service)
              + ",\"revision\":\""
              + snapshot.revision()
              + "\",\"stale\":"
              + snapshot.isStale()
              + ",\"instances\":";
      return List.of(head.getBytes(UTF_8), json, END);
    }
  }

  private record Key(String service, Filter filter) {}

  /** The reference is weak, so that the cache keeps no old instances in memory. */
  private record Entry(WeakReference<Service> version, Encoded list) {}

  private static final Encoded EMPTY = new Encoded(List.of());

  private final Cache<Key, Entry> cache =
      CacheBuilder.newBuilder()
          .maximumWeight(MAX_CACHED_BYTES)
          .weigher(
              (Key key, Entry entry) ->
                  BYTES_FOR_AN_ENTRY + key.toString().length() + entry.list().json.length)
          .build();

  public Encoded find(Snapshot snapshot, String name, Filter filter) {
    return snapshot.services().named(name).map(service -> find(service, filter)).orElse(EMPTY);
  }

  private Encoded find(Service service, Filter filter) {
    Key key = new Key(service.name(), filter);
    Entry entry = cache.getIfPresent(key);
    if (entry == null || !entry.version().refersTo(service)) {
      Encoded list =
          new Encoded(
              filter.select(service).stream().map(each -> InstanceView.of(service, each)).toList());
      entry = new Entry(new WeakReference<>(service), list);
      cache.put(key, entry);
    }
    return entry.list();
  }
}
