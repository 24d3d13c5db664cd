package dev.rollcall.api.lookup;

import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.catalog.Status;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Lists services and their instances. */
@Component
final class LookupRoutes implements RouteGroup {
  private record ServiceList(String revision, boolean stale, List<ServiceSummary> services) {

    static ServiceList of(Snapshot snapshot) {
      return new ServiceList(
          snapshot.revision().toString(),
          snapshot.isStale(),
          snapshot.services().all().stream().map(ServiceSummary::of).toList());
    }
  }

  private record ServiceSummary(String name, int total, int routable, Map<Status, Integer> counts) {
    static ServiceSummary of(Service service) {
      Map<Status, Integer> counts = new EnumMap<>(Status.class);
      service
          .instances()
          .forEach(instance -> counts.merge(instance.effectiveStatus(), 1, Integer::sum));
      return new ServiceSummary(
          service.name(), service.instances().size(), service.routable().size(), counts);
    }
  }

  private final Catalog catalog;
  private final InstanceLists lists;

  LookupRoutes(Catalog catalog, InstanceLists lists) {
    this.catalog = catalog;
    this.lists = lists;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/services", request -> services()),
        Route.get("/v1/services/{service}/instances", this::instances));
  }

  private Mono<ServerResponse> services() {
    Snapshot snapshot = catalog.snapshot();
    return Bodies.offEventLoop(() -> Bodies.JSON.writeValueAsBytes(ServiceList.of(snapshot)))
        .flatMap(body -> Answer.ok(MediaType.APPLICATION_JSON_VALUE, List.of(body)).send());
  }

  private Mono<ServerResponse> instances(ServerRequest request) {
    String name = ServiceNames.normalize(request.pathVariable("service"));
    Snapshot snapshot = catalog.snapshot();
    InstanceLists.Encoded list = lists.find(snapshot, name, Filter.parse(request.queryParams()));
    // The ETag is weak, because the body's revision also moves with other services.
    String tag = "W/\"" + list.hash() + (snapshot.isStale() ? "-stale\"" : "\"");
    return Answer.ok(MediaType.APPLICATION_JSON_VALUE, list.body(name, snapshot))
        .with(HttpHeaders.ETAG, tag)
        .send();
  }
}
