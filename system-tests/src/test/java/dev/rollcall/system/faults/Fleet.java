package dev.rollcall.system.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Maps;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Beating;
import dev.rollcall.system.rig.TokenFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Instances that stay throughout, and others that come and then drain, die or freeze. */
final class Fleet implements AutoCloseable {
  private static final int STEADY = 3;

  private final Installation site;
  private final Random random;
  private final Map<Beating, String> living = new ConcurrentHashMap<>();
  private final Queue<String> lateRequests = new ConcurrentLinkedQueue<>();
  private final Queue<Beating> all = new ConcurrentLinkedQueue<>();
  private final AtomicInteger drains = new AtomicInteger();
  private final Sinks.Empty<Void> stopping = Sinks.empty();
  private CompletableFuture<?> churn = CompletableFuture.completedFuture(null);

  Fleet(Installation site, long seed) {
    this.site = site;
    this.random = new Random(seed);
    Flux.interval(ofMillis(800))
        .take(2 * STEADY)
        .onBackpressureBuffer()
        .toStream()
        .forEach(number -> join(Installation.SERVICES.get((int) (number % 2)), "steady" + number));
  }

  void startChurn(Traffic traffic) {
    churn =
        Flux.interval(ofSeconds(2))
            .takeUntilOther(stopping.asMono())
            .flatMap(number -> visit("passing" + number, traffic))
            .then()
            .toFuture();
  }

  /** No more come or go. Those that have begun to leave finish. */
  void stopChurn() {
    stopping.tryEmitEmpty();
  }

  Set<String> livingIds(String service) {
    return Maps.filterValues(living, service::equals).keySet().stream()
        .map(Beating::id)
        .collect(toSet());
  }

  int confirmedDrains() {
    return drains.get();
  }

  void assertNoRequestAfterADrain() {
    churn.join();
    assertThat(lateRequests).as("requests sent after a confirmed drain").isEmpty();
  }

  @Override
  public void close() {
    churn.cancel(true);
    all.forEach(Beating::close);
  }

  private Mono<?> visit(String id, Traffic traffic) {
    String service = Installation.SERVICES.get(random.nextInt(2));
    int fate = random.nextInt(5);
    Duration stay = ofMillis(random.nextInt(25_000));
    return Mono.fromCallable(() -> join(service, id))
        .subscribeOn(Schedulers.boundedElastic())
        .delayElement(stay)
        .takeUntilOther(stopping.asMono())
        .publishOn(Schedulers.boundedElastic())
        .doOnNext(living::remove)
        .flatMap(
            instance ->
                fate == 0
                    ? freeze(instance, traffic)
                    : Mono.fromRunnable(
                        fate == 1 ? instance::close : () -> drain(service, instance)));
  }

  private Beating join(String service, String id) {
    Beating instance =
        new Beating(service, id, site.registryUrlsFor(service), TokenFile.of(service));
    living.put(instance, service);
    all.add(instance);
    return instance;
  }

  /** A drained instance goes on answering, so that a late request would be seen. */
  private void drain(String service, Beating instance) {
    instance.fallSilent();
    // The client's own drain lingers, which would hide a late request.
    Api api = site.apis().get(Math.floorMod(instance.id().hashCode(), 2));
    String path = Api.path(service, instance.id()) + "?wait=15s";
    if (catchThrowable(() -> api.delete(path).expect(200)) == null) {
      long drainedAt = System.nanoTime();
      drains.incrementAndGet();
      instance.backend.onRequest(
          uri -> {
            if (Traffic.sentAt(uri) - drainedAt > 0) {
              lateRequests.add(Instant.now() + " " + instance.id());
            }
          });
    } else {
      instance.close();
    }
  }

  private static Mono<?> freeze(Beating instance, Traffic traffic) {
    instance.fallSilent();
    instance.backend.onRequest(traffic::excuse);
    instance.backend.freeze();
    return Mono.delay(ofSeconds(8), Schedulers.boundedElastic()).doOnNext(tick -> instance.close());
  }
}
