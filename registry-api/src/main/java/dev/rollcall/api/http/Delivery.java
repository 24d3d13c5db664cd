package dev.rollcall.api.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Mono;
import reactor.netty.FutureMono;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Writes a response's body to its connection, a chunk at a time. The next chunk is made only when
 * the socket has taken the last, since the web server would otherwise queue 128 of them.
 */
public final class Delivery implements Backlog.Reader {
  private static final int CHUNK_BYTES = 8 << 10;
  private static final int SOCKET_BUFFER_BYTES = 32 << 10;

  private final Channel channel;
  private final Backlog backlog;
  private final Runnable onDrop;

  private Delivery(Channel channel, Backlog backlog, Runnable onDrop) {
    this.channel = channel;
    this.backlog = backlog;
    this.onDrop = onDrop;
    channel.config().setOption(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES);
  }

  /** Sends the headers, and has {@code body} write the rest. A caller that leaves is no error. */
  public static Mono<Void> of(
      ServerHttpResponse response,
      Backlog backlog,
      Runnable onDrop,
      Function<Delivery, Mono<Void>> body) {
    HttpServerResponse exchange = ServerHttpResponseDecorator.getNativeResponse(response);
    // Completing Spring's response only hands over its headers.
    return response
        .setComplete()
        .then(Mono.defer(() -> exchange.sendHeaders().then()))
        .then(
            Mono.<Channel>create(
                found ->
                    exchange.withConnection(connection -> found.success(connection.channel()))))
        .flatMap(
            channel ->
                body.apply(new Delivery(channel, backlog, onDrop))
                    .onErrorComplete(
                        failure -> !channel.isActive() || failure instanceof IOException));
  }

  /** Completes once the socket has taken all parts. Takes one call at a time. */
  public Mono<Void> send(List<byte[]> parts) {
    return Mono.using(
        () -> {
          backlog.hold(this, parts);
          return new Unsent(parts.iterator());
        },
        unsent -> Mono.defer(() -> sendChunk(unsent)).repeat(unsent::remains).then(),
        unsent -> backlog.release(this));
  }

  @Override
  public void drop() {
    onDrop.run();
    channel.eventLoop().execute(this::reset);
  }

  private Mono<Void> sendChunk(Unsent unsent) {
    backlog.noteProgress(this);
    ByteBuf chunk = channel.alloc().ioBuffer(CHUNK_BYTES, CHUNK_BYTES);
    unsent.fill(chunk);
    return FutureMono.from(channel.writeAndFlush(chunk));
  }

  /** Without lingering, so that the kernel frees the socket's buffer too. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing fails the write that is waiting.
  private void reset() {
    if (channel.isOpen()) {
      channel.config().setOption(ChannelOption.SO_LINGER, 0);
      channel.close();
    }
  }

  private static final class Unsent {
    private final Iterator<byte[]> parts;
    private byte[] part = {};
    private int offset;

    Unsent(Iterator<byte[]> parts) {
      this.parts = parts;
    }

    boolean remains() {
      return offset < part.length || parts.hasNext();
    }

    void fill(ByteBuf chunk) {
      while (chunk.isWritable() && remains()) {
        if (offset == part.length) {
          part = parts.next();
          offset = 0;
        }
        int length = Math.min(part.length - offset, chunk.writableBytes());
        chunk.writeBytes(part, offset, length);
        offset += length;
      }
    }
  }
}
