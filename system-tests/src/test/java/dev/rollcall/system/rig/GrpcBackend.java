package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** grpc-java's server with its stock health service, which has a unary call and a stream. */
public final class GrpcBackend implements AutoCloseable, ServerInterceptor {
  private static final Metadata.Key<String> REQUEST_ID =
      Metadata.Key.of("x-request-id", Metadata.ASCII_STRING_MARSHALLER);

  private final HealthStatusManager health = new HealthStatusManager();
  private volatile boolean failing;
  private volatile String authority;
  private final AtomicInteger calls = new AtomicInteger();
  private final io.grpc.Server server =
      unchecked(
          NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                  .addService(health.getHealthService())
                  .intercept(this)
                  .build()
              ::start);

  public int port() {
    return server.getPort();
  }

  /** Only those that came through a gateway. */
  public int calls() {
    return calls.get();
  }

  /** Of the last call that came through a gateway. */
  public String authority() {
    return authority;
  }

  /** From now on, calls through a gateway end with INTERNAL. */
  public void fail() {
    failing = true;
  }

  public void report(String subject, ServingStatus status) {
    health.setStatus(subject, status);
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (headers.containsKey(REQUEST_ID)) {
      calls.incrementAndGet();
      authority = call.getAuthority();
      if (failing) {
        call.close(io.grpc.Status.INTERNAL, new Metadata());
        return new ServerCall.Listener<>() {};
      }
    }
    return next.startCall(call, headers);
  }

  @Override
  public void close() {
    unchecked(() -> server.shutdownNow().awaitTermination(30, TimeUnit.SECONDS));
  }
}
