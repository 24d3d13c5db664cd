package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Waits.figure;
import static java.time.Duration.ofMillis;

import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** Times new pods, from the moment at which the API server shows their containers as ready. */
final class PodTimes implements AutoCloseable {
  private final Map<String, Long> containersReady = new ConcurrentHashMap<>();
  private final Map<String, Long> gateOpen = new ConcurrentHashMap<>();
  private final Map<String, Long> firstAnswer = new ConcurrentHashMap<>();
  private final Disposable.Composite running = Disposables.composite();

  /** Takes a URL at which each pod answers with its name. */
  PodTimes(Cluster cluster, String url) {
    String revision =
        cluster
            .apiServer()
            .get("/api/v1/namespaces/" + cluster.namespace + "/pods")
            .json()
            .at("/metadata/resourceVersion")
            .asString();
    running.add(
        cluster.apiServer().stream(
                "/api/v1/namespaces/"
                    + cluster.namespace
                    + "/pods?watch=true&resourceVersion="
                    + revision)
            .subscribe(event -> note(Http.JSON.readTree(event).path("object"))));
    running.add(
        Mono.fromCallable(() -> Load.once(url).json().path("instance").asString())
            .subscribeOn(Schedulers.boundedElastic())
            .doOnNext(pod -> firstAnswer.putIfAbsent(pod, System.nanoTime()))
            .then(Mono.delay(ofMillis(15)))
            .repeat()
            .subscribe());
  }

  void print() {
    figure("containers ready to the first request", until(firstAnswer));
    figure("containers ready to the open gate", until(gateOpen));
  }

  @Override
  public void close() {
    running.dispose();
  }

  private void note(JsonNode pod) {
    String name = pod.at("/metadata/name").asString();
    List<String> holding =
        pod.at("/status/conditions")
            .valueStream()
            .filter(each -> each.path("status").asString().equals("True"))
            .map(each -> each.path("type").asString())
            .toList();
    if (holding.contains("rollcall.dev/routed")) {
      gateOpen.putIfAbsent(name, System.nanoTime());
    } else if (holding.contains("ContainersReady")) {
      containersReady.putIfAbsent(name, System.nanoTime());
    }
  }

  private List<Duration> until(Map<String, Long> ends) {
    return containersReady.entrySet().stream()
        .map(each -> Duration.ofNanos(ends.get(each.getKey()) - each.getValue()))
        .toList();
  }
}
