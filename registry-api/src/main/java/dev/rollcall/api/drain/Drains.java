package dev.rollcall.api.drain;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Query;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.store.Revision;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Answers {@code ?wait=}. */
@Component
public final class Drains {
  private static final Duration MAX_WAIT = ofMinutes(10);
  private static final Duration BARRIER_REUSE = ofSeconds(5);

  /** A plain drain that is confirmed has only the first. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Outcome(
      boolean drained,
      @Nullable Boolean confirmed,
      @Nullable List<String> pending,
      @Nullable String problem,
      @Nullable Integer withoutZone,
      @Nullable List<String> warnings) {}

  private final Catalog catalog;
  private final Registry registry;
  private final List<Caveat> caveats;

  /** So that a wait which is repeated after a delete still knows the instance's address. */
  private final Cache<InstanceKey, Instance> departed =
      CacheBuilder.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(MAX_WAIT.multipliedBy(2))
          .build();

  private final Cache<Maintenance, Mono<Revision>> barriers =
      CacheBuilder.newBuilder().expireAfterAccess(BARRIER_REUSE).build();

  Drains(Catalog catalog, Registry registry, List<Caveat> caveats) {
    this.caveats = caveats;
    this.catalog = catalog;
    this.registry = registry;
    catalog
        .snapshots()
        .flatMapIterable(Snapshot::changes)
        .filter(change -> change.after() == null)
        .subscribe(change -> departed.put(change.key(), requireNonNull(change.before())));
  }

  public Target instance(InstanceKey key) {
    return new Target.OneInstance(
        key,
        catalog
            .snapshot()
            .services()
            .instance(key)
            .or(() -> Optional.ofNullable(departed.getIfPresent(key))));
  }

  public Target covered(Selector selector) {
    return new Target.Covered(selector, departed.asMap().values());
  }

  /** What else to know of a drain of these instances; null if there is nothing. */
  public @Nullable List<String> warnings(Stream<Instance> drained) {
    List<Instance> all = drained.toList();
    List<String> found = caveats.stream().flatMap(each -> each.about(all).stream()).toList();
    return found.isEmpty() ? null : found;
  }

  /** For a request that takes no other parameter. */
  public static Optional<Duration> requestedWait(ServerRequest request) {
    return requestedWait(Query.of(request, "wait"));
  }

  /** A blank value is refused, since skipping the wait would lose requests. */
  public static Optional<Duration> requestedWait(Fields query) {
    return query
        .node("wait")
        .map(given -> Fields.duration("wait", given.asString(), Duration.ZERO, MAX_WAIT));
  }

  public Mono<ServerResponse> untilDrained(Target target, Duration timeout) {
    return until(target, registry.barrier(), DrainProgress::isDrained, timeout);
  }

  /** For a caller who may only read, and so must not cause a write to etcd with each request. */
  public Mono<ServerResponse> untilDrained(Maintenance entry, Duration timeout) {
    Mono<Revision> barrier =
        barriers
            .asMap()
            .computeIfAbsent(
                entry,
                same ->
                    registry
                        .barrier()
                        .cache(
                            reached -> BARRIER_REUSE,
                            failure -> Duration.ZERO,
                            () -> Duration.ZERO));
    return until(covered(entry.selector()), barrier, DrainProgress::isDrained, timeout);
  }

  public Mono<ServerResponse> untilApplied(Target target, Duration timeout) {
    return until(target, registry.barrier(), DrainProgress::isApplied, timeout);
  }

  private Mono<ServerResponse> until(
      Target target, Mono<Revision> barrier, Predicate<DrainProgress> done, Duration timeout) {
    DrainProgress progress = new DrainProgress(target);
    return Flux.merge(catalog.snapshots().map(progress::see), barrier.map(progress::after))
        .filter(done)
        .next()
        .map(finished -> true)
        .timeout(timeout, Mono.just(false))
        .flatMap(
            inTime ->
                Answer.json(
                    inTime ? HttpStatus.OK : HttpStatus.ACCEPTED,
                    outcome(target, progress, inTime)));
  }

  private Outcome outcome(Target target, DrainProgress progress, boolean confirmed) {
    Snapshot snapshot = catalog.snapshot();
    boolean drained = confirmed && progress.isDrained();
    return new Outcome(
        drained,
        (confirmed && !drained) ? Boolean.TRUE : null,
        confirmed ? null : progress.pending(),
        confirmed ? null : progress.problem(),
        target instanceof Target.Covered covered
            ? covered.selector().withoutZone(snapshot.services())
            : null,
        target.isExcluded(snapshot) ? warnings(target.instances(snapshot)) : null);
  }
}
