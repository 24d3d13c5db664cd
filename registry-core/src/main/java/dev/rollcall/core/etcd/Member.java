package dev.rollcall.core.etcd;

import dev.rollcall.core.store.Store;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import io.etcd.jetcd.api.WatchGrpc;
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
import java.util.concurrent.ExecutorService;
import org.springframework.boot.ssl.pem.PemContent;

/** A jetcd client for one etcd member. */
final class Member implements AutoCloseable {
  private static final int MAX_MESSAGE_BYTES = 128 << 20;

  private final URI url;
  private final Client client;
  private final Batcher batcher;

  Member(URI url, EtcdSettings settings, ExecutorService callbacks) {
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
            .interceptor(new Deadlines());
    if (settings.username() != null && settings.password() != null) {
      builder.user(Wire.bytes(settings.username())).password(Wire.bytes(settings.password()));
    }
    if ("https".equalsIgnoreCase(url.getScheme())) {
      builder.sslContext(tls(settings)).authority(url.getAuthority());
    }
    this.client = builder.build();
    this.batcher = new Batcher(client);
  }

  URI url() {
    return url;
  }

  Client client() {
    return client;
  }

  Batcher batcher() {
    return batcher;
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

  /** Gives each call but a watch a deadline: one that is only abandoned could still land later. */
  private static final class Deadlines implements ClientInterceptor {
    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(
        MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
      // jetcd hands each answer to its own threads, so a further hop through gRPC's would be
      // wasted.
      boolean watch = WatchGrpc.SERVICE_NAME.equals(method.getServiceName());
      return next.newCall(
          method,
          watch ? options : options.withDeadlineAfter(Store.DEADLINE).withExecutor(Runnable::run));
    }
  }
}
