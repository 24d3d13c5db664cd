package dev.rollcall.api.instances;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rollcall.api.drain.Drains;
import dev.rollcall.api.drain.Target;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.api.lookup.InstanceView;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.input.RegistrationFields;
import dev.rollcall.core.lease.LeaseTable;
import dev.rollcall.core.store.StoreException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The routes below one instance's URL. */
@Component
final class InstanceRoutes implements RouteGroup {
  private static final String INSTANCE = "/v1/services/{service}/instances/{id}";

  private record Shown(
      @JsonUnwrapped InstanceView instance, @Nullable Instant lastHeartbeat, boolean stale) {}

  private final Catalog catalog;
  private final Registry registry;
  private final Admission admission;
  private final Drains drains;
  private final LeaseTable leases;
  private final Clock clock;

  InstanceRoutes(
      Catalog catalog,
      Registry registry,
      Admission admission,
      Drains drains,
      LeaseTable leases,
      Clock clock) {
    this.catalog = catalog;
    this.registry = registry;
    this.admission = admission;
    this.drains = drains;
    this.leases = leases;
    this.clock = clock;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(INSTANCE, this::show),
        Route.write(HttpMethod.PUT, INSTANCE, this::register),
        Route.write(HttpMethod.DELETE, INSTANCE, this::deregister),
        Route.write(HttpMethod.PUT, INSTANCE + "/heartbeat", this::heartbeat),
        Route.write(HttpMethod.PUT, INSTANCE + "/override", this::setOverride),
        Route.write(HttpMethod.DELETE, INSTANCE + "/override", request -> override(request, null)));
  }

  private Mono<ServerResponse> show(ServerRequest request) {
    InstanceKey key = key(request);
    Snapshot snapshot = catalog.snapshot();
    Optional<Instance> instance = snapshot.services().instance(key);
    if (instance.isEmpty() && snapshot.isStale()) {
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE,
          key + " was not registered when etcd was last reached",
          null);
    }
    return answer(HttpStatus.OK, snapshot, instance.orElseThrow(() -> unknown(key)));
  }

  private Mono<ServerResponse> register(ServerRequest request) {
    ServiceNames.requireRoutable(request.pathVariable("service"));
    InstanceKey key = key(request);
    admission.requireUnowned(key);
    return Bodies.read(request)
        .map(RegistrationBody::read)
        .flatMap(given -> admission.address(given.endpoint().host()).map(given::withAddress))
        .flatMap(
            registration ->
                admission.register(
                    key,
                    existing ->
                        existing
                            .map(old -> old.withRegistration(registration))
                            .orElseGet(() -> Instance.of(key, registration, clock.instant()))))
        .flatMap(
            stored ->
                answer(
                    stored.created() ? HttpStatus.CREATED : HttpStatus.OK,
                    catalog.snapshot(),
                    stored.instance()));
  }

  private Mono<ServerResponse> heartbeat(ServerRequest request) {
    InstanceKey key = key(request);
    return registry
        .heartbeat(key)
        .switchIfEmpty(Mono.error(() -> unknown(key)))
        .flatMap(renewed -> Answer.status(HttpStatus.NO_CONTENT));
  }

  private Mono<ServerResponse> deregister(ServerRequest request) {
    InstanceKey key = key(request);
    Optional<Duration> wait = Drains.requestedWait(request);
    admission.requireUnowned(key);
    return registry
        .deregister(key)
        .flatMap(
            existed ->
                wait.map(timeout -> drains.untilDrained(drains.instance(key), timeout))
                    .orElseGet(() -> Answer.status(HttpStatus.NO_CONTENT)));
  }

  private Mono<ServerResponse> setOverride(ServerRequest request) {
    return Bodies.read(request)
        .map(
            body ->
                Fields.of("body", Bodies.parseJson(body)).allowOnly(List.of("status"), List.of()))
        .map(
            fields ->
                fields
                    .choice("status", RegistrationFields.STATUSES)
                    .orElseThrow(() -> fields.missing("status")))
        .flatMap(status -> override(request, status));
  }

  private Mono<ServerResponse> override(ServerRequest request, @Nullable Status status) {
    InstanceKey key = key(request);
    Optional<Duration> wait = Drains.requestedWait(request);
    return registry
        .update(key, instance -> instance.withOverride(status))
        .switchIfEmpty(Mono.error(() -> unknown(key)))
        .flatMap(
            stored -> {
              if (wait.isEmpty()) {
                Snapshot shown = catalog.snapshot();
                return answer(HttpStatus.OK, shown, shown.services().instance(key).orElse(stored));
              }
              Target target = drains.instance(key);
              return status == null || status == Status.UP
                  ? drains.untilApplied(target, wait.get())
                  : drains.untilDrained(target, wait.get());
            });
  }

  private Mono<ServerResponse> answer(HttpStatus status, Snapshot snapshot, Instance stored) {
    Instance instance = snapshot.maintenance().mark(stored);
    String name = instance.key().service();
    Service service =
        snapshot.services().named(name).orElseGet(() -> new Service(name, List.of(instance)));
    return Answer.json(
        status,
        new Shown(
            InstanceView.of(service, instance),
            leases.lastHeartbeat(instance.key()).orElse(null),
            snapshot.isStale()));
  }

  private static InstanceKey key(ServerRequest request) {
    return new InstanceKey(request.pathVariable("service"), request.pathVariable("id"));
  }

  private static ResponseStatusException unknown(InstanceKey key) {
    return new ResponseStatusException(
        HttpStatus.NOT_FOUND,
        key + " is not registered, or its lease has run out. Register it again.");
  }
}
