package dev.rollcall.api.eureka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Maps;
import dev.rollcall.api.http.Blocks;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.text.Gzip;
import dev.rollcall.core.time.SteadyClock;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Encodes Eureka's lists. Each is cached for the snapshot or service that it was made from, so the
 * cache needs no expiry. Each format of a large catalog can take as much memory as the catalog, so
 * the caches give way when the heap is full.
 */
@Component
final class EurekaLists implements AutoCloseable {
  /** How a client wants a list. */
  record Encoding(Format format, boolean gzip) {}

  private final RecentChanges changes;
  private final Disposable subscription;
  private final LoadingCache<Service, Map<Format, List<byte[]>>> applications = byIdentity();
  private final LoadingCache<RecentChanges.Entry, Map<Format, byte[]>> entries = byIdentity();
  private final Map<Format, Blocks<Instance>> blocks =
      Maps.toMap(
          EnumSet.allOf(Format.class),
          format -> new Blocks<>(each -> each.key().id(), format::instances));
  private final Latest full = new Latest();
  private final Latest deltas = new Latest();

  EurekaLists(Catalog catalog, SteadyClock clock) {
    this.changes = new RecentChanges(clock);
    this.subscription = catalog.snapshots().subscribe(changes::accept);
  }

  List<byte[]> application(Service service, Format format) {
    return applications
        .getUnchecked(service)
        .computeIfAbsent(format, first -> application(service.name(), service.instances(), format));
  }

  Mono<List<byte[]>> all(Snapshot snapshot, Encoding encoding) {
    Format format = encoding.format();
    return full.get(
        snapshot.services(),
        encoding,
        () ->
            format.applications(
                snapshot.revision().number(),
                hash(snapshot.services().instances()),
                snapshot.services().all().stream()
                    .map(service -> application(service, format))
                    .toList()));
  }

  Mono<List<byte[]>> delta(Encoding encoding) {
    Format format = encoding.format();
    RecentChanges.Delta delta =
        changes
            .delta()
            .orElseThrow(() -> new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE));
    return deltas.get(
        delta,
        encoding,
        () -> {
          Map<String, List<byte[]>> byService = new TreeMap<>();
          delta
              .entries()
              .forEach(
                  entry ->
                      byService
                          .computeIfAbsent(entry.service(), first -> new ArrayList<>())
                          .add(encode(entry, format)));
          return format.applications(
              delta.snapshot().revision().number(),
              hash(delta.snapshot().services().instances()),
              byService.entrySet().stream()
                  .map(each -> format.application(each.getKey(), each.getValue()))
                  .toList());
        });
  }

  List<byte[]> vip(Snapshot snapshot, String field, String vip, Format format) {
    List<Instance> found =
        snapshot
            .services()
            .instances()
            .filter(each -> InstanceDocument.vips(each, field).contains(vip))
            .toList();
    Map<String, List<Instance>> byService =
        found.stream()
            .collect(groupingBy(each -> each.key().service(), TreeMap::new, Collectors.toList()));
    return format.applications(
        snapshot.revision().number(),
        hash(found.stream()),
        byService.entrySet().stream()
            .map(each -> application(each.getKey(), each.getValue(), format))
            .toList());
  }

  @Override
  public void close() {
    subscription.dispose();
  }

  private List<byte[]> application(String service, List<Instance> instances, Format format) {
    return format.application(service, requireNonNull(blocks.get(format)).of(instances));
  }

  private byte[] encode(RecentChanges.Entry entry, Format format) {
    return entries
        .getUnchecked(entry)
        .computeIfAbsent(format, first -> format.instance(entry.instance(), entry.action()));
  }

  private static <K, V> LoadingCache<K, Map<Format, V>> byIdentity() {
    return CacheBuilder.newBuilder()
        .weakKeys()
        .softValues()
        .build(CacheLoader.from(() -> new ConcurrentHashMap<>()));
  }

  /** Eureka's "hash" is a count for each status, in alphabetical order. */
  private static String hash(Stream<Instance> instances) {
    return instances
        .collect(
            groupingBy(
                each -> InstanceDocument.status(each).name(), TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(each -> each.getKey() + "_" + each.getValue() + "_")
        .collect(joining());
  }

  /** The newest version of one list. It is large, so it is built once, and off the event loop. */
  private static final class Latest {
    private final Map<Encoding, Mono<List<byte[]>>> bodies =
        CacheBuilder.newBuilder().softValues().<Encoding, Mono<List<byte[]>>>build().asMap();
    private @Nullable Object source;

    @SuppressWarnings("ReferenceEquality")
    synchronized Mono<List<byte[]>> get(
        Object from, Encoding encoding, Supplier<List<byte[]>> encode) {
      if (from != source) {
        bodies.clear();
        source = from;
      }
      return bodies.computeIfAbsent(
          encoding,
          first ->
              Bodies.offEventLoop(
                      () -> encoding.gzip() ? List.of(Gzip.compress(encode.get())) : encode.get())
                  .cache());
    }
  }
}
