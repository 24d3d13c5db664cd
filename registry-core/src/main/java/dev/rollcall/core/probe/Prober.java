package dev.rollcall.core.probe;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;
import reactor.netty.tcp.TcpClient;

/** Contacts instances, on a new connection each time and without following redirects. */
public final class Prober {
  // A probe carries nothing to protect, and the authorities are known only to the gateway.
  private final SslProvider tls =
      SslProvider.builder()
          .sslContext(
              (SslProvider.GenericSslContextSpec<?>)
                  Http11SslContextSpec.forClient()
                      .configure(
                          builder -> builder.trustManager(InsecureTrustManagerFactory.INSTANCE)))
          .build();
  private final TcpClient tcp = TcpClient.newConnection();
  private final HttpClient http =
      HttpClient.newConnection()
          .headers(headers -> headers.set("User-Agent", "rollcall-health-check"));
  private final GrpcHealth grpc = new GrpcHealth(http);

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
    return probe(request(HttpMethod.PUT, url), timeout).map(Probe::outcome);
  }

  private Mono<Probe> attempt(Endpoint endpoint, HealthCheck check) {
    return switch (check.type()) {
      case HTTP -> request(HttpMethod.GET, url(endpoint, check.path()));
      case GRPC ->
          grpc.isServing(endpoint)
              .map(
                  serving -> serving ? Probe.PASSED : Probe.failed("an answer other than SERVING"));
      case TCP, UNKNOWN -> connection(endpoint);
    };
  }

  private Mono<Probe> anyReply(Endpoint endpoint) {
    return switch (endpoint.protocol()) {
      case HTTP -> status(HttpMethod.HEAD, url(endpoint, "/")).map(any -> Probe.PASSED);
      case GRPC -> grpc.isServing(endpoint).map(any -> Probe.PASSED);
      case TCP, UNKNOWN -> connection(endpoint);
    };
  }

  private Mono<Probe> connection(Endpoint endpoint) {
    InetSocketAddress address =
        new InetSocketAddress(
            InetAddresses.forString(requireNonNull(endpoint.address())), endpoint.port());
    return tcp.remoteAddress(() -> address)
        .connect()
        .doOnNext(connection -> connection.dispose())
        .map(any -> Probe.PASSED);
  }

  private Mono<Probe> request(HttpMethod method, String url) {
    return status(method, url)
        .map(status -> status / 100 == 2 ? Probe.PASSED : Probe.failed("status " + status));
  }

  private Mono<Integer> status(HttpMethod method, String url) {
    return (url.startsWith("https:") ? http.secure(tls) : http)
        .request(method)
        .uri(url)
        .response((response, body) -> Mono.just(response.status().code()))
        .next();
  }

  private static String url(Endpoint endpoint, String path) {
    return endpoint.scheme().lowerCase() + "://" + endpoint.authority() + path;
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
