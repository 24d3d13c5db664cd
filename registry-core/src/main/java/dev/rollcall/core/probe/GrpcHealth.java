package dev.rollcall.core.probe;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Bytes;
import com.google.protobuf.StringValue;
import dev.rollcall.core.catalog.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Asks by gRPC's health protocol. */
final class GrpcHealth {
  /** A frame's five-byte head, and a response whose first field is SERVING. */
  private static final byte[] SERVING = {0, 0, 0, 0, 2, 8, 1};

  private final Connections connections;

  GrpcHealth(Connections connections) {
    this.connections = connections;
  }

  /**
   * False for any other reply, such as that the server lacks the protocol.
   *
   * @param service null for the server as a whole
   */
  Mono<Boolean> isServing(Endpoint endpoint, @Nullable String service) {
    return connections
        .grpc(endpoint)
        .headers(headers -> headers.set("Content-Type", "application/grpc").set("TE", "trailers"))
        .post()
        .uri("/grpc.health.v1.Health/Check")
        .send(Mono.fromSupplier(() -> frame(requireNonNullElse(service, ""))))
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

  /** The request has one field, a text, so it is encoded as a StringValue is. */
  private static ByteBuf frame(String service) {
    byte[] request = StringValue.of(service).toByteArray();
    return Unpooled.buffer().writeByte(0).writeInt(request.length).writeBytes(request);
  }
}
