package dev.rollcall.core.probe;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Mono;

/** Contacts instances, on a new connection each time and without following redirects. */
public final class Prober {
  private final Connections connections = new Connections();
  private final HttpStatusReader http = new HttpStatusReader(connections);
  private final GrpcHealth grpc = new GrpcHealth(connections);

  /** Passes on a status from 200 to 299, on SERVING, or on a connection, by the check's type. */
  public Mono<Probe> check(Endpoint endpoint, HealthCheck check, Duration timeout) {
    return probe(Mono.defer(() -> attempt(endpoint, check)), timeout);
  }

  /**
   * Asks whether a silent instance still answers: by its health check, or else with any reply. The
   * kernel accepts connections for a frozen process, so that will do only in an outage.
   */
  public Mono<Outcome> answers(Instance instance, boolean inOutage) {
    Endpoint endpoint = instance.endpoint();
    HealthCheck check = instance.registration().healthCheck();
    if (!(inOutage ? endpoint.isUsable() : endpoint.canBeProbed())) {
      return Mono.just(inOutage ? Outcome.PASSED : Outcome.FAILED);
    }
    // With the interval between probes, this finds a frozen instance within its TTL.
    Duration timeout = Comparators.min(instance.lifetime().ttl().dividedBy(5), ofSeconds(2));
    Mono<Probe> attempt =
        Mono.defer(
            () ->
                inOutage
                    ? connection(endpoint)
                    : check == null ? anyReply(endpoint) : attempt(endpoint, check));
    return probe(attempt, timeout).map(Probe::outcome);
  }

  /** Passes on a status from 200 to 299. */
  public Mono<Outcome> put(String url, Duration timeout) {
    Mono<Probe> attempt =
        connections
            .to(url)
            .put()
            .uri(url)
            .response((response, body) -> Mono.just(byStatus(response.status().code())))
            .next();
    return probe(attempt, timeout).map(Probe::outcome);
  }

  private Mono<Probe> attempt(Endpoint own, HealthCheck check) {
    Endpoint endpoint = check.targetOn(own);
    return switch (check.type()) {
      case HTTP -> http.status(endpoint, "GET", check.path()).map(Prober::byStatus);
      case GRPC ->
          grpc.isServing(endpoint, check.service())
              .map(
                  serving -> serving ? Probe.PASSED : Probe.failed("an answer other than SERVING"));
      case TCP, UNKNOWN -> connection(endpoint);
    };
  }

  private Mono<Probe> anyReply(Endpoint endpoint) {
    return switch (endpoint.protocol()) {
      case HTTP -> http.status(endpoint, "HEAD", "/").map(any -> Probe.PASSED);
      case GRPC -> grpc.isServing(endpoint, null).map(any -> Probe.PASSED);
      case TCP, UNKNOWN -> connection(endpoint);
    };
  }

  private Mono<Probe> connection(Endpoint endpoint) {
    return connections
        .plain(endpoint)
        .connect()
        .doOnNext(connection -> connection.dispose())
        .map(any -> Probe.PASSED);
  }

  private static Probe byStatus(int status) {
    return status / 100 == 2 ? Probe.PASSED : Probe.failed("status " + status);
  }

  private static Mono<Probe> probe(Mono<Probe> attempt, Duration timeout) {
    return attempt
        .defaultIfEmpty(Probe.failed("no answer"))
        .timeout(timeout)
        .onErrorResume(
            failure ->
                Mono.just(
                    isSilence(failure)
                        ? new Probe(
                            Outcome.TIMED_OUT, "no answer within " + timeout.toMillis() + " ms")
                        : Probe.failed(describe(failure))));
  }

  private static String describe(Throwable failure) {
    return failure instanceof ConnectException
        ? "connection refused"
        : requireNonNullElse(failure.getMessage(), failure.toString());
  }

  private static boolean isSilence(Throwable failure) {
    return failure instanceof TimeoutException
        || failure instanceof ConnectTimeoutException
        || failure instanceof NoRouteToHostException;
  }
}
