package dev.rollcall.api.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.JsonArrays;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;

/** Encodes lookup bodies, and caches the newest for each service and filter. */
@Component
public final class InstanceLists {
  private static final int MAX_CACHED_BYTES = 64 << 20;
  private static final int BYTES_FOR_AN_ENTRY = 256;
  private static final int BYTES_FOR_A_VIEW = 128;
  private static final HashFunction HASH = Hashing.farmHashFingerprint64();
  private static final byte[] END = {'}'};

  /** A JSON array of instances, and a hash that every replica agrees on. */
  public static final class Encoded {
    private final List<byte[]> array;
    private final String hash;
    private final int weight;

    private Encoded(List<byte[]> array, int instances) {
      Hasher whole = HASH.newHasher();
      array.forEach(part -> whole.putLong(HASH.hashBytes(part).asLong()));
      this.array = array;
      this.hash = whole.hash().toString();
      this.weight =
          instances * BYTES_FOR_A_VIEW + array.stream().mapToInt(part -> part.length).sum();
    }

    public String hash() {
      return hash;
    }

    /** The parts of a body. Callers share them, so none may change one. */
    public List<byte[]> body(String service, Snapshot snapshot) {
      String head =
          "{\"service\":"
              + Bodies.JSON.writeValueAsString(service)
              + ",\"revision\":\""
              + snapshot.revision()
              + "\",\"stale\":"
              + snapshot.isStale()
              + ",\"instances\":";
      List<byte[]> parts = new ArrayList<>(array.size() + 2);
      parts.add(head.getBytes(UTF_8));
      parts.addAll(array);
      parts.add(END);
      return parts;
    }
  }

  private record Key(String service, Filter filter) {}

  /** The reference is weak, so that the cache keeps no old version of a service in memory. */
  private record Entry(WeakReference<Service> version, Encoded list) {}

  private final Cache<Key, Entry> cache =
      CacheBuilder.newBuilder()
          // Each segment gets a share of the weight, and would evict at once a list above that.
          .concurrencyLevel(1)
          .maximumWeight(MAX_CACHED_BYTES)
          .weigher(
              (Key key, Entry entry) ->
                  BYTES_FOR_AN_ENTRY + key.toString().length() + entry.list().weight)
          .build();

  private final JsonArrays<InstanceView> arrays = new JsonArrays<>(InstanceView::id, view -> view);
  private final Encoded empty = new Encoded(arrays.of(List.of()), 0);

  public Encoded find(Snapshot snapshot, String name, Filter filter) {
    return snapshot.services().named(name).map(service -> find(service, filter)).orElse(empty);
  }

  private Encoded find(Service service, Filter filter) {
    Key key = new Key(service.name(), filter);
    Entry entry = cache.getIfPresent(key);
    if (entry == null || !entry.version().refersTo(service)) {
      List<InstanceView> views =
          filter.select(service).stream().map(each -> InstanceView.of(service, each)).toList();
      entry = new Entry(new WeakReference<>(service), new Encoded(arrays.of(views), views.size()));
      cache.put(key, entry);
    }
    return entry.list();
  }
}
