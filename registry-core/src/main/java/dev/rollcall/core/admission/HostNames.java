package dev.rollcall.core.admission;

import static java.time.Duration.ofMillis;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Registry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Follows host names that move to another address. Each program does so for the instances that it
 * admits, so that the same DNS and address rules apply as at first.
 */
public final class HostNames {
  private static final Logger log = LoggerFactory.getLogger(HostNames.class);
  private static final int CONCURRENCY = 8;

  /** Holds a large fleet to 100 lookups a second. */
  private static final Duration PAUSE_PER_NAME = ofMillis(10);

  private record Place(String host, @Nullable String address) {}

  private final Catalog catalog;
  private final Registry registry;
  private final Admission admission;
  private final Duration interval;

  HostNames(Catalog catalog, Registry registry, Admission admission, Duration interval) {
    this.catalog = catalog;
    this.registry = registry;
    this.admission = admission;
    this.interval = interval;
  }

  /** Looks up the chosen instances' names once, and returns the pause until the next time. */
  public Duration follow(Predicate<Instance> chosen, Runnable onProgress) {
    if (!catalog.isCurrent()) {
      return interval;
    }
    Map<Place, List<Instance>> byPlace =
        catalog
            .snapshot()
            .services()
            .instances()
            .filter(each -> Hosts.isName(each.endpoint().host()) && chosen.test(each))
            .collect(
                groupingBy(each -> new Place(each.endpoint().host(), each.endpoint().address())));
    Flux.fromIterable(byPlace.entrySet())
        .flatMap(
            group -> follow(group.getKey(), group.getValue()).doOnTerminate(onProgress),
            CONCURRENCY)
        .blockLast();
    return Comparators.max(interval, PAUSE_PER_NAME.multipliedBy(byPlace.size()));
  }

  private Mono<Void> follow(Place place, List<Instance> instances) {
    return admission
        .newAddress(place.host(), place.address())
        .flatMapMany(
            address ->
                Flux.fromIterable(instances)
                    .concatMapDelayError(each -> Mono.defer(() -> move(each, address))))
        .doOnError(failure -> log.debug("{} keeps its address", place.host(), failure))
        .onErrorComplete()
        .then();
  }

  /** An instance that has registered anew during the lookup may know better. */
  private Mono<Instance> move(Instance seen, String address) {
    admission.requireUnreserved(seen.registration().withAddress(address).endpoint());
    return registry.update(
        seen.key(),
        now ->
            now.endpoint().equals(seen.endpoint())
                ? now.withRegistration(now.registration().withAddress(address))
                : now);
  }
}
