package dev.rollcall.core.probe;

import com.google.common.primitives.Bytes;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Scheme;
import io.netty.buffer.Unpooled;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;

/** Asks by gRPC's health protocol about a server as a whole. */
final class GrpcHealth {
  /** A frame's five-byte head, and a request that names no service. */
  private static final byte[] REQUEST = {0, 0, 0, 0, 0};

  /** The same head, and a response whose first field is SERVING. */
  private static final byte[] SERVING = {0, 0, 0, 0, 2, 8, 1};

  private final HttpClient plain;
  private final HttpClient secure;

  GrpcHealth(HttpClient http) {
    HttpClient grpc =
        http.headers(
            headers -> headers.set("Content-Type", "application/grpc").set("TE", "trailers"));
    SslProvider.GenericSslContextSpec<?> anyCertificate =
        Http2SslContextSpec.forClient()
            .configure(builder -> builder.trustManager(InsecureTrustManagerFactory.INSTANCE));
    this.plain = grpc.protocol(HttpProtocol.H2C);
    this.secure =
        grpc.protocol(HttpProtocol.H2)
            .secure(SslProvider.builder().sslContext(anyCertificate).build());
  }

  /** False for any other reply, such as that the server lacks the protocol. */
  Mono<Boolean> isServing(Endpoint endpoint) {
    return (endpoint.scheme() == Scheme.HTTPS ? secure : plain)
        .post()
        .uri(
            endpoint.scheme().lowerCase()
                + "://"
                + endpoint.authority()
                + "/grpc.health.v1.Health/Check")
        .send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(REQUEST)))
        // A longer body is not read on, so that an instance cannot fill the heap.
        .response(
            (response, body) ->
                body.asByteArray()
                    .flatMapIterable(Bytes::asList)
                    .take(SERVING.length + 1)
                    .collectList())
        .next()
        .map(Bytes.asList(SERVING)::equals);
  }
}
