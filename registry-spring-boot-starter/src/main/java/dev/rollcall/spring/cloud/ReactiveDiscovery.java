package dev.rollcall.spring.cloud;

import dev.rollcall.client.Rollcall;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.ReactiveDiscoveryClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Discovery for reactive callers. */
final class ReactiveDiscovery implements ReactiveDiscoveryClient {
  private final Rollcall rollcall;

  ReactiveDiscovery(Rollcall rollcall) {
    this.rollcall = rollcall;
  }

  @Override
  public String description() {
    return "Rollcall";
  }

  @Override
  public Flux<ServiceInstance> getInstances(String service) {
    return Mono.fromFuture(() -> rollcall.instancesAsync(service))
        .flatMapIterable(found -> ServiceInstances.of(service, found));
  }

  @Override
  public Flux<String> getServices() {
    return Mono.fromCallable(rollcall::services)
        .subscribeOn(Schedulers.boundedElastic())
        .flatMapIterable(names -> names);
  }
}
