package dev.rollcall.api.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.time.SteadyClock;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.FutureMono;

/**
 * Writes one watch stream to its connection, a chunk at a time. The next chunk is made only when
 * the socket has taken the last, since the web server would otherwise queue 128 of them.
 */
final class Watcher implements Backlog.Reader {
  private static final int CHUNK_BYTES = 8 << 10;
  private static final int SOCKET_BUFFER_BYTES = 32 << 10;
  private static final Duration COMMENT_INTERVAL = ofSeconds(10);
  private static final List<byte[]> COMMENT = List.of(": still here\n\n".getBytes(UTF_8));

  private final WatchStream stream;
  private final Backlog backlog;
  private final Channel channel;
  private final SteadyClock clock;
  private volatile Sinks.Empty<Void> news = Sinks.empty();
  private volatile boolean ended;
  private Instant lastSent;
  private List<byte[]> event = List.of();
  private final Deque<ByteBuffer> unsent = new ArrayDeque<>();

  Watcher(WatchStream stream, Backlog backlog, Channel channel, SteadyClock clock) {
    this.stream = stream;
    this.backlog = backlog;
    this.channel = channel;
    this.clock = clock;
    this.lastSent = clock.instant();
    channel.config().setOption(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES);
  }

  void see(Snapshot snapshot) {
    if (stream.note(snapshot)) {
      news.tryEmitEmpty();
    }
  }

  /** Writes the response's body until the watcher has ended or gone. */
  Mono<Void> run() {
    return Mono.defer(this::nextChunk)
        .flatMap(chunk -> FutureMono.from(channel.writeAndFlush(Unpooled.wrappedBuffer(chunk))))
        .repeat(() -> !ended)
        .then()
        .onErrorComplete(failure -> !channel.isActive() || failure instanceof IOException);
  }

  void end() {
    ended = true;
    news.tryEmitEmpty();
    backlog.release(this);
  }

  /** Without lingering, so that the kernel frees the socket's buffer too. */
  @Override
  public void drop() {
    ended = true;
    channel.eventLoop().execute(this::reset);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing fails the write that is waiting.
  private void reset() {
    if (channel.isOpen()) {
      channel.config().setOption(ChannelOption.SO_LINGER, 0);
      channel.close();
    }
  }

  private Mono<byte[]> nextChunk() {
    if (ended) {
      return Mono.empty();
    }
    if (!unsent.isEmpty()) {
      return Mono.just(takeChunk());
    }
    event = List.of();
    backlog.release(this);
    // Encoding a list is kept off the event loop.
    return Mono.defer(this::nextEvent)
        .subscribeOn(Schedulers.parallel())
        .map(
            next -> {
              event = next;
              lastSent = clock.instant();
              next.forEach(part -> unsent.add(ByteBuffer.wrap(part)));
              return takeChunk();
            });
  }

  /** Empty if the watcher had to wait for news, and then it is asked again. */
  private Mono<List<byte[]>> nextEvent() {
    Sinks.Empty<Void> awaited = Sinks.empty();
    news = awaited;
    List<byte[]> next = stream.nextEvent();
    if (!next.isEmpty()) {
      return Mono.just(next);
    }
    Duration untilComment = Duration.between(clock.instant(), lastSent.plus(COMMENT_INTERVAL));
    return ended
        ? Mono.empty()
        : awaited
            .asMono()
            .then(Mono.<List<byte[]>>empty())
            .timeout(Comparators.max(untilComment, Duration.ZERO), Mono.just(COMMENT));
  }

  private byte[] takeChunk() {
    backlog.holds(this, event);
    int left = unsent.stream().mapToInt(ByteBuffer::remaining).sum();
    byte[] chunk = new byte[Math.min(left, CHUNK_BYTES)];
    for (int filled = 0; filled < chunk.length; ) {
      ByteBuffer part = unsent.element();
      int length = Math.min(part.remaining(), chunk.length - filled);
      part.get(chunk, filled, length);
      filled += length;
      if (!part.hasRemaining()) {
        unsent.remove();
      }
    }
    return chunk;
  }
}
