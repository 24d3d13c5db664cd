package dev.rollcall.api.eureka;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.Problems;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.api.security.Rights;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Registry;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.input.Fields;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Eureka's client routes. {@link Problems} leaves their errors without a body. */
@Component
final class EurekaRoutes implements RouteGroup {
  /** Eureka takes any text there, and some clients send odd ones. */
  private static final String ANY_VERSION = "{version:(?!(?:apps|instances|vips|svips)$).+}";

  private final Catalog catalog;
  private final Registry registry;
  private final Admission admission;
  private final EurekaLists lists;
  private final Clock clock;

  EurekaRoutes(
      Catalog catalog, Registry registry, Admission admission, EurekaLists lists, Clock clock) {
    this.catalog = catalog;
    this.registry = registry;
    this.admission = admission;
    this.lists = lists;
    this.clock = clock;
  }

  @Override
  public List<Route> routes() {
    return Stream.of("/eureka", "/eureka/" + ANY_VERSION).flatMap(this::routesBelow).toList();
  }

  private Stream<Route> routesBelow(String base) {
    String instance = base + "/apps/{service}/{id}";
    return Stream.of(
        Route.get(
            base + "/apps",
            request -> list(request, encoding -> lists.all(catalog.snapshot(), encoding))),
        Route.get(base + "/apps/delta", this::delta),
        Route.get(base + "/apps/{service}", this::application),
        Route.get(
            instance, request -> instance(request, services -> services.instance(key(request)))),
        Route.get(base + "/instances/{id}", this::instanceOfAnyService),
        Route.get(base + "/vips/{vip}", request -> vip(request, "vipAddress")),
        Route.get(base + "/svips/{vip}", request -> vip(request, "secureVipAddress")),
        Route.write(HttpMethod.POST, base + "/apps/{service}", this::register),
        Route.write(HttpMethod.PUT, instance, this::renew),
        Route.write(
            HttpMethod.DELETE,
            instance,
            request ->
                okOr404(registry.deregister(unownedKey(request)).filter(existed -> existed))),
        Route.write(HttpMethod.PUT, instance + "/status", this::setOverride),
        Route.write(HttpMethod.DELETE, instance + "/status", this::removeOverride),
        Route.write(HttpMethod.PUT, instance + "/metadata", this::mergeMetadata));
  }

  /** Without etcd, a delta could undo what a client has from another replica, so it is refused. */
  private Mono<ServerResponse> delta(ServerRequest request) {
    return catalog.snapshot().isStale()
        ? Answer.status(HttpStatus.SERVICE_UNAVAILABLE)
        : list(request, lists::delta);
  }

  private static Mono<ServerResponse> list(
      ServerRequest request, Function<EurekaLists.Encoding, Mono<List<byte[]>>> body) {
    Format format = Format.acceptedBy(request);
    boolean gzip =
        request.headers().header(HttpHeaders.ACCEPT_ENCODING).stream()
            .anyMatch(value -> value.contains("gzip"));
    return body.apply(new EurekaLists.Encoding(format, gzip))
        .map(parts -> format.answer(parts).with(HttpHeaders.VARY, "Accept, Accept-Encoding"))
        .map(answer -> gzip ? answer.with(HttpHeaders.CONTENT_ENCODING, "gzip") : answer);
  }

  private Mono<ServerResponse> application(ServerRequest request) {
    Format format = Format.acceptedBy(request);
    Snapshot snapshot = catalog.snapshot();
    return found(
        snapshot,
        format,
        snapshot
            .services()
            .named(ServiceNames.normalize(request.pathVariable("service")))
            .map(service -> format.root("application", lists.application(service, format))));
  }

  private Mono<ServerResponse> instance(
      ServerRequest request, Function<Services, Optional<Instance>> find) {
    Format format = Format.acceptedBy(request);
    Snapshot snapshot = catalog.snapshot();
    return found(
        snapshot,
        format,
        find.apply(snapshot.services())
            .map(
                each ->
                    format.root(
                        "instance",
                        List.of(format.instance(each, InstanceDocument.Action.ADDED)))));
  }

  private Mono<ServerResponse> instanceOfAnyService(ServerRequest request) {
    String id = request.pathVariable("id");
    return Bodies.offEventLoop(
            () ->
                instance(
                    request,
                    services ->
                        services.all().stream()
                            .flatMap(each -> each.instance(id).stream())
                            .findFirst()))
        .flatMap(response -> response);
  }

  private Mono<ServerResponse> vip(ServerRequest request, String field) {
    Format format = Format.acceptedBy(request);
    Snapshot snapshot = catalog.snapshot();
    return Bodies.offEventLoop(
            () -> lists.vip(snapshot, field, request.pathVariable("vip"), format))
        .flatMap(body -> format.answer(body).send());
  }

  private Mono<ServerResponse> register(ServerRequest request) {
    boolean xml =
        request.headers().header(HttpHeaders.CONTENT_TYPE).stream()
            .anyMatch(type -> type.toLowerCase(Locale.ROOT).contains("xml"));
    return Bodies.read(request)
        .map(
            body ->
                new Submission(
                    xml ? EurekaXml.read(body) : Bodies.parseJson(body).path("instance"),
                    clock.instant()))
        // The token was checked for the service in the path, so the body may name no other.
        .filter(
            submission ->
                submission
                    .key()
                    .service()
                    .equals(ServiceNames.normalize(request.pathVariable("service"))))
        .switchIfEmpty(
            Mono.error(
                () -> new InvalidInputException("app", "must be the application in the path")))
        // Eureka's callers find an instance by these names, and not by its application.
        .doOnNext(submission -> submission.vips().forEach(vip -> Rights.requireVip(request, vip)))
        .flatMap(
            submission ->
                submission
                    .resolve(admission)
                    .flatMap(
                        registration ->
                            admission.register(
                                submission.key(),
                                existing ->
                                    EurekaRules.register(
                                        existing, submission, registration, clock.instant()))))
        .flatMap(stored -> Answer.status(HttpStatus.NO_CONTENT));
  }

  private Mono<ServerResponse> renew(ServerRequest request) {
    InstanceKey key = key(request);
    Heartbeat heartbeat =
        new Heartbeat(request.queryParam("status").map(Submission::status), dirtyAt(request));
    return okOr404(
        registry
            .heartbeat(key)
            .flatMap(
                stored ->
                    heartbeat.correct(stored).equals(stored)
                        ? Mono.just(stored)
                        : registry.update(key, heartbeat::correct))
            .filter(instance -> !heartbeat.mustRegisterAgain(instance)));
  }

  private Mono<ServerResponse> setOverride(ServerRequest request) {
    Status status =
        status(request).orElseThrow(() -> new InvalidInputException("value", "is required"));
    return okOr404(
        registry.update(
            key(request), instance -> EurekaRules.setOverride(instance, status, dirtyAt(request))));
  }

  private Mono<ServerResponse> removeOverride(ServerRequest request) {
    Optional<Status> status = status(request);
    return okOr404(
        registry.update(
            key(request),
            instance -> EurekaRules.removeOverride(instance, status, dirtyAt(request))));
  }

  private Mono<ServerResponse> mergeMetadata(ServerRequest request) {
    Map<String, String> entries = new HashMap<>();
    request
        .queryParams()
        .forEach((name, values) -> entries.put(name, requireNonNullElse(values.get(0), "")));
    return okOr404(
        registry.update(
            unownedKey(request), instance -> EurekaRules.mergeMetadata(instance, entries)));
  }

  private static Mono<ServerResponse> found(
      Snapshot snapshot, Format format, Optional<List<byte[]>> body) {
    return body.map(parts -> format.answer(parts).send())
        .orElseGet(
            () ->
                Answer.status(
                    snapshot.isStale() ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.NOT_FOUND));
  }

  private static Mono<ServerResponse> okOr404(Mono<?> outcome) {
    return outcome
        .hasElement()
        .flatMap(present -> Answer.status(present ? HttpStatus.OK : HttpStatus.NOT_FOUND));
  }

  private InstanceKey unownedKey(ServerRequest request) {
    InstanceKey key = key(request);
    admission.requireUnowned(key);
    return key;
  }

  private static InstanceKey key(ServerRequest request) {
    return new InstanceKey(request.pathVariable("service"), request.pathVariable("id"));
  }

  private static Optional<Status> status(ServerRequest request) {
    return request
        .queryParam("value")
        .map(value -> Fields.choose("value", value, List.of(Status.values())));
  }

  private static OptionalLong dirtyAt(ServerRequest request) {
    return request
        .queryParam("lastDirtyTimestamp")
        .map(Longs::tryParse)
        .map(OptionalLong::of)
        .orElse(OptionalLong.empty());
  }
}
