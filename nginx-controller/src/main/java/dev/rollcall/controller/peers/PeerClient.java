package dev.rollcall.controller.peers;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.ServiceNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Asks each address of one peer for its list, on a new connection, so that TLS is checked too. */
final class PeerClient {
  private static final Duration TIMEOUT = ofMillis(1400);
  private static final int MAX_BYTES = 1 << 20;
  private static final Duration LOOKUP_PATIENCE = ofMillis(200);
  private static final Pattern DNS_NAME = Pattern.compile("[\\w-]+([.][\\w-]+)*");
  private static final Pattern URL = Pattern.compile("(?i)(?:https://)?([^/]+)/?");
  private static final int DNS_NAME_TYPE = 2;

  private final String url;
  private final PeerCertificates certificates;
  private CompletableFuture<List<InetAddress>> lookup =
      CompletableFuture.completedFuture(List.of());
  private volatile List<InetAddress> addresses = List.of();

  PeerClient(String url, PeerCertificates certificates) {
    this.url = url.strip();
    this.certificates = certificates;
  }

  /** Blocks, and throws a {@link PeerException} if no address answers. */
  Offer poll() {
    HostAndPort peer = parse(url);
    SslContext tls = certificates.context();
    List<Signal<Offer>> outcomes =
        requireNonNull(
            Flux.fromIterable(lookUp(peer.getHost()))
                .flatMapSequential(
                    address -> ask(peer, address, tls).timeout(TIMEOUT).materialize())
                .collectList()
                .block());
    return outcomes.stream()
        .flatMap(outcome -> Stream.ofNullable(outcome.get()))
        .reduce(Offer::plus)
        .orElseThrow(() -> explain(requireNonNull(outcomes.get(0).getThrowable())));
  }

  private static HostAndPort parse(String url) {
    Matcher parts = URL.matcher(url);
    try {
      if (parts.matches()) {
        return HostAndPort.fromString(parts.group(1)).withDefaultPort(443);
      }
    } catch (IllegalArgumentException unreadable) {
      // The message below says what is expected.
    }
    throw new PeerException(
        "Its url must be such as https://west.example.com:8444, not '" + url + "'.");
  }

  /** The last addresses stay while DNS is slow or fails. */
  private List<InetAddress> lookUp(String host) {
    if (lookup.isDone()) {
      lookup =
          Mono.fromCallable(() -> List.of(InetAddress.getAllByName(host)))
              .subscribeOn(Schedulers.boundedElastic())
              .doOnNext(found -> addresses = found)
              .onErrorReturn(List.of())
              .toFuture();
    }
    lookup
        .copy()
        .completeOnTimeout(
            List.of(),
            (addresses.isEmpty() ? TIMEOUT : LOOKUP_PATIENCE).toMillis(),
            TimeUnit.MILLISECONDS)
        .join();
    if (addresses.isEmpty()) {
      throw new PeerException("The name " + host + " does not resolve.");
    }
    return addresses;
  }

  private static Mono<Offer> ask(HostAndPort peer, InetAddress address, SslContext tls) {
    String authority =
        HostAndPort.fromParts(
                InetAddresses.toAddrString(address).replaceFirst("%.*", ""), peer.getPort())
            .toString();
    return HttpClient.newConnection()
        // An address that a lookup gave carries its name, which TLS then verifies.
        .remoteAddress(() -> new InetSocketAddress(address, peer.getPort()))
        .secure(spec -> spec.sslContext(tls))
        .get()
        .uri("/")
        .responseConnection(
            (response, connection) -> {
              if (response.responseHeaders().getInt("Content-Length", Integer.MAX_VALUE)
                  > MAX_BYTES) {
                throw new PeerException(
                    "Its answer is not a list of under 1 MiB. Is that a peers' port?");
              }
              String tlsName = tlsName(peer.getHost(), connection);
              return connection
                  .inbound()
                  .receive()
                  .aggregate()
                  .asString()
                  .defaultIfEmpty("")
                  .map(body -> read(response.status().code(), body, tlsName, authority));
            })
        .single();
  }

  private static Offer read(int status, String body, String tlsName, String authority) {
    if (status == 400 && body.contains("certificate")) {
      throw new PeerException(
          "It refuses this site's certificate, which has expired or is not from an authority in its"
              + " ca.crt.");
    }
    JsonNode answer =
        body.startsWith("{") ? JsonMapper.shared().readTree(body) : MissingNode.getInstance();
    if (status != 200 || !answer.path("services").isObject()) {
      throw new PeerException(
          "It answers "
              + status
              + " in place of its list. "
              + Ascii.truncate(
                  answer.path("detail").asString("Is that a peers' port?"), 200, "..."));
    }
    Map<String, Protocol> services = new HashMap<>();
    answer
        .path("services")
        .forEachEntry(
            (name, protocol) ->
                Stream.of(Protocol.HTTP, Protocol.GRPC)
                    .filter(
                        known ->
                            ServiceNames.isRoutable(name)
                                && known.name().equals(protocol.asString()))
                    .forEach(known -> services.put(name, known)));
    return new Offer(answer.path("site").asString(""), tlsName, List.of(authority), services);
  }

  /**
   * nginx verifies only DNS names, so for an address it gets one from the certificate that passed.
   */
  private static String tlsName(String host, Connection connection) {
    if (!InetAddresses.isInetAddress(host) && DNS_NAME.matcher(host).matches()) {
      return host;
    }
    try {
      X509Certificate own =
          (X509Certificate)
              connection
                  .channel()
                  .pipeline()
                  .get(SslHandler.class)
                  .engine()
                  .getSession()
                  .getPeerCertificates()[0];
      return Stream.ofNullable(own.getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .filter(name -> name.get(0).equals(DNS_NAME_TYPE))
          .map(name -> name.get(1).toString())
          .filter(name -> name.length() <= 253 && DNS_NAME.matcher(name).matches())
          .findFirst()
          .orElseThrow(
              () ->
                  new PeerException(
                      "Its certificate needs a DNS name besides its address, since nginx verifies"
                          + " no other."));
    } catch (SSLPeerUnverifiedException | CertificateParsingException e) {
      throw new PeerException("Its certificate cannot be read: " + e.getMessage());
    }
  }

  private static PeerException explain(Throwable failure) {
    if (failure instanceof PeerException known) {
      return known;
    }
    if (failure instanceof TimeoutException) {
      return new PeerException("It does not answer within " + TIMEOUT.toMillis() + " ms.");
    }
    String cause = String.valueOf(Throwables.getRootCause(failure).getMessage());
    if (cause.contains("certification path")
        || cause.contains("trust anchor")
        || cause.contains("ignature")) {
      return new PeerException("Its certificate is not from an authority in this site's ca.crt.");
    }
    if (cause.contains("unrecognized_name")) {
      return new PeerException(
          "Its gateway has no certificate for peers; see its ROLLCALL_PEER_TLS_DIR and its log.");
    }
    if (Throwables.getRootCause(failure) instanceof ConnectException) {
      return new PeerException("It cannot be reached: nothing accepts a connection there.");
    }
    boolean isTls =
        Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance);
    return new PeerException(
        (isTls ? "TLS with it failed: " : "It cannot be reached: ")
            + Ascii.truncate(cause, 200, "...")
            + ".");
  }
}
