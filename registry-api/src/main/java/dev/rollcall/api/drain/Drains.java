package dev.rollcall.api.drain;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Query;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.input.Fields;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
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

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Outcome(
      boolean drained, @Nullable List<String> pending, @Nullable String problem) {}

  private final Catalog catalog;
  private final Registry registry;

  /** So that a wait which is repeated after a delete still knows the instance's address. */
  private final Cache<InstanceKey, Instance> departed =
      CacheBuilder.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(MAX_WAIT.multipliedBy(2))
          .build();

  Drains(Catalog catalog, Registry registry) {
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
    return until(target, DrainProgress::isDrained, timeout);
  }

  public Mono<ServerResponse> untilApplied(Target target, Duration timeout) {
    return until(target, DrainProgress::isApplied, timeout);
  }

  private Mono<ServerResponse> until(
      Target target, Predicate<DrainProgress> done, Duration timeout) {
    DrainProgress progress = new DrainProgress(target);
    return Flux.merge(
            catalog.snapshots().map(progress::see), registry.barrier().map(progress::after))
        .filter(done)
        .next()
        .flatMap(
            finished -> Answer.json(HttpStatus.OK, new Outcome(finished.isDrained(), null, null)))
        .timeout(
            timeout,
            Mono.defer(
                () ->
                    Answer.json(
                        HttpStatus.ACCEPTED,
                        new Outcome(false, progress.pending(), progress.problem()))));
  }
}
