package dev.rollcall.core.etcd;

import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.etcd.jetcd.api.KVGrpc;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.pem.PemContent;
import reactor.core.publisher.Mono;

/** A jetcd client for one etcd member. */
final class Member implements AutoCloseable {
  private static final int MAX_MESSAGE_BYTES = 128 << 20;
  private static final Duration RENEWAL_PATIENCE = Duration.ofMillis(150);

  private final URI url;
  private final Client client;
  private final Swaps swaps;
  private volatile @Nullable KeepAlives keepAlives;

  Member(URI url, EtcdSettings settings, ExecutorService callbacks, Duration deadline) {
    this.url = url;
    ClientBuilder builder =
        Client.builder()
            .endpoints(url)
            .executorService(callbacks)
            .waitForReady(false)
            .keepaliveWithoutCalls(false)
            .retryMaxAttempts(1)
            .retryDelay(10)
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .interceptor(new Deadlines(deadline));
    if (settings.username() != null && settings.password() != null) {
      builder.user(Keys.bytes(settings.username())).password(Keys.bytes(settings.password()));
    }
    if ("https".equalsIgnoreCase(url.getScheme())) {
      builder.sslContext(tls(settings)).authority(url.getAuthority());
    }
    this.client = builder.build();
    this.swaps = new Swaps(client);
  }

  URI url() {
    return url;
  }

  Client client() {
    return client;
  }

  Swaps swaps() {
    return swaps;
  }

  Mono<KeepAlives> keepAlives() {
    KeepAlives streams = keepAlives;
    return streams == null ? Mono.error(new IOException("still connecting")) : Mono.just(streams);
  }

  @Override
  public void close() {
    client.close();
  }

  private static SslContext tls(EtcdSettings settings) {
    SslContextBuilder tls = GrpcSslContexts.forClient();
    if (settings.caFile() != null) {
      tls.trustManager(settings.caFile());
    }
    try {
      if (settings.certFile() != null && settings.keyFile() != null) {
        // Netty reads only PKCS #8, and most tools write a key as PKCS #1 or SEC 1.
        tls.keyManager(
            PemContent.load(settings.keyFile().toPath()).getPrivateKey(),
            PemContent.load(settings.certFile().toPath()).getCertificates());
      }
      return tls.build();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot use the TLS files for etcd", e);
    }
  }

  /** Gives each unary call a deadline: a call that is only abandoned could still land later. */
  private final class Deadlines implements ClientInterceptor {
    private final Duration deadline;

    Deadlines(Duration deadline) {
      this.deadline = deadline;
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(
        MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
      if (keepAlives == null && KVGrpc.SERVICE_NAME.equals(method.getServiceName())) {
        // jetcd has no accessor for its channel and credentials; this is the one place that sees
        // both.
        keepAlives = new KeepAlives(next, options, RENEWAL_PATIENCE);
      }
      // jetcd hands each answer to its own threads, so a further hop through gRPC's would be
      // wasted.
      boolean unary = method.getType() == MethodDescriptor.MethodType.UNARY;
      return next.newCall(
          method,
          unary ? options.withDeadlineAfter(deadline).withExecutor(Runnable::run) : options);
    }
  }
}
