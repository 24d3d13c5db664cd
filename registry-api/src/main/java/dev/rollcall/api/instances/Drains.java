package dev.rollcall.api.instances;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Registry;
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
final class Drains {
  private static final Duration MAX_WAIT = ofMinutes(10);

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Outcome(
      boolean drained, @Nullable List<String> pending, @Nullable String problem) {}

  private final Catalog catalog;
  private final Registry registry;

  Drains(Catalog catalog, Registry registry) {
    this.catalog = catalog;
    this.registry = registry;
  }

  /** Refuses other parameters, since a misspelt one would skip the wait and lose requests. */
  static Optional<Duration> requestedWait(ServerRequest request) {
    Duration wait = null;
    for (var parameter : request.queryParams().entrySet()) {
      if (!parameter.getKey().strip().equalsIgnoreCase("wait")) {
        throw new InvalidInputException(
            parameter.getKey(), "is not a parameter here; the only one is wait");
      }
      wait =
          Fields.duration(
              "wait", requireNonNullElse(parameter.getValue().get(0), ""), Duration.ZERO, MAX_WAIT);
    }
    return Optional.ofNullable(wait);
  }

  Mono<ServerResponse> untilDrained(InstanceKey key, Duration timeout) {
    return until(key, DrainProgress::isDrained, timeout);
  }

  Mono<ServerResponse> untilApplied(InstanceKey key, Duration timeout) {
    return until(key, DrainProgress::isApplied, timeout);
  }

  private Mono<ServerResponse> until(
      InstanceKey key, Predicate<DrainProgress> done, Duration timeout) {
    DrainProgress progress = new DrainProgress(key);
    return Flux.merge(
            catalog.snapshots().map(progress::see), registry.barrier().map(progress::after))
        .filter(done)
        .next()
        .flatMap(
            finished -> Bodies.json(HttpStatus.OK, new Outcome(finished.isDrained(), null, null)))
        .timeout(
            timeout,
            Mono.defer(
                () ->
                    Bodies.json(
                        HttpStatus.ACCEPTED,
                        new Outcome(false, progress.pending(), progress.problem()))));
  }
}
