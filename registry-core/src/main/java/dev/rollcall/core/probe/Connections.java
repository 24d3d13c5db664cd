package dev.rollcall.core.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Scheme;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;
import reactor.netty.tcp.TcpClient;

/** Reaches an instance as the gateway does: at its address, under its name. */
final class Connections {
  static final String USER_AGENT = "rollcall-health-check";

  // A probe carries nothing to protect, and the authorities are known only to the gateway.
  private final SslContext http11 = anyCertificate(Http11SslContextSpec.forClient());
  private final SslContext http2 = anyCertificate(Http2SslContextSpec.forClient());

  private final TcpClient tcp = TcpClient.newConnection();
  private final HttpClient http =
      HttpClient.newConnection().headers(headers -> headers.set("User-Agent", USER_AGENT));

  /** With no TLS, whatever its scheme. */
  TcpClient plain(Endpoint endpoint) {
    InetSocketAddress address =
        new InetSocketAddress(
            InetAddresses.forString(requireNonNull(endpoint.address())), endpoint.port());
    return tcp.remoteAddress(() -> address);
  }

  TcpClient byScheme(Endpoint endpoint) {
    return isSecure(endpoint) ? plain(endpoint).secure(tls(endpoint, http11)) : plain(endpoint);
  }

  HttpClient grpc(Endpoint endpoint) {
    HttpClient named =
        http.baseUrl(endpoint.scheme().lowerCase() + "://" + endpoint.authority())
            .headers(headers -> headers.set("Host", host(endpoint)));
    return isSecure(endpoint)
        ? named.protocol(HttpProtocol.H2).secure(tls(endpoint, http2))
        : named.protocol(HttpProtocol.H2C);
  }

  /** For what is not an instance. */
  HttpClient to(String url) {
    return url.startsWith("https:") ? http.secure(tls -> tls.sslContext(http11)) : http;
  }

  /** The value of the Host header. */
  static String host(Endpoint endpoint) {
    boolean usualPort = endpoint.port() == (isSecure(endpoint) ? 443 : 80);
    return endpoint
        .name()
        .map(name -> usualPort ? name : name + ":" + endpoint.port())
        .orElseGet(endpoint::authority);
  }

  private static boolean isSecure(Endpoint endpoint) {
    return endpoint.scheme() == Scheme.HTTPS;
  }

  private static SslProvider tls(Endpoint endpoint, SslContext context) {
    // Given as bytes, a name may have an underscore.
    return SslProvider.builder()
        .sslContext(context)
        .serverNames(
            endpoint.name().stream()
                .map(name -> new SNIHostName(name.getBytes(UTF_8)))
                .toArray(SNIServerName[]::new))
        .build();
  }

  private static SslContext anyCertificate(SslProvider.ProtocolSslContextSpec spec) {
    try {
      return spec.configure(
              builder ->
                  builder
                      .trustManager(InsecureTrustManagerFactory.INSTANCE)
                      .endpointIdentificationAlgorithm(null))
          .sslContext();
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
