package dev.rollcall.api.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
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

  /**
   * How a kind of body is sent.
   *
   * @param socketBytes bounds what the kernel holds for a stalled reader, and so what is under way
   */
  public record Terms(Backlog backlog, int socketBytes, Runnable onDrop) {}

  private final Channel channel;
  private final Terms terms;
  private volatile boolean stopped;

  private Delivery(Channel channel, Terms terms) {
    this.channel = channel;
    this.terms = terms;
    channel.config().setOption(ChannelOption.SO_SNDBUF, terms.socketBytes());
  }

  /** Sends the headers, and has {@code body} write the rest. A caller that leaves is no error. */
  public static Mono<Void> of(
      ServerHttpResponse response, Terms terms, Function<Delivery, Mono<Void>> body) {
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
                body.apply(new Delivery(channel, terms))
                    .onErrorComplete(
                        failure -> !channel.isActive() || failure instanceof IOException));
  }

  /** Completes once the socket has taken all parts. Takes one call at a time. */
  public Mono<Void> send(List<byte[]> parts) {
    return Mono.using(
        () -> {
          terms.backlog().hold(this, parts);
          return new Unsent(parts);
        },
        unsent ->
            Mono.defer(() -> sendChunk(unsent)).repeat(() -> unsent.remains() && !stopped).then(),
        unsent -> terms.backlog().release(this));
  }

  /** Ends the sending after the chunk that is under way. */
  public void stop() {
    stopped = true;
  }

  @Override
  public void drop() {
    channel.eventLoop().execute(this::reset);
  }

  private Mono<Void> sendChunk(Unsent unsent) {
    terms.backlog().noteProgress(this);
    ByteBuf chunk = unsent.take(channel.alloc());
    return FutureMono.from(channel.writeAndFlush(chunk));
  }

  /** Without lingering, so that the kernel frees the socket's buffer too. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing fails the write that is waiting.
  private void reset() {
    if (channel.isOpen()) {
      terms.onDrop().run();
      channel.config().setOption(ChannelOption.SO_LINGER, 0);
      channel.close();
    }
  }

  private static final class Unsent {
    private final Iterator<byte[]> parts;
    private byte[] part = {};
    private int offset;
    private int bytes;

    Unsent(List<byte[]> parts) {
      this.parts = parts.iterator();
      this.bytes = parts.stream().mapToInt(each -> each.length).sum();
    }

    boolean remains() {
      return bytes > 0;
    }

    /** No larger than it has to be, since each stalled reader holds one. */
    ByteBuf take(ByteBufAllocator allocator) {
      int size = Math.min(bytes, CHUNK_BYTES);
      bytes -= size;
      ByteBuf chunk = allocator.ioBuffer(size, size);
      while (chunk.isWritable()) {
        if (offset == part.length) {
          part = parts.next();
          offset = 0;
        }
        int length = Math.min(part.length - offset, chunk.writableBytes());
        chunk.writeBytes(part, offset, length);
        offset += length;
      }
      return chunk;
    }
  }
}
