package dev.rollcall.api.dns;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.util.LinkedHashSet;
import java.util.Set;

/** DNS over TCP, within limits that idle or slow callers cannot use up. Takes one thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a write or a close.
final class TcpConnections extends ChannelInitializer<Channel> {
  private static final int MAX_CONNECTIONS = 256;
  private static final int IDLE_SECONDS = 10;
  private static final int MAX_QUESTION_BYTES = 4096;
  private static final int MAX_UNREAD_BYTES = 128 * 1024;

  private final Responder responder;

  /** The one that has gone longest without a question comes first. */
  private final Set<Channel> open = new LinkedHashSet<>();

  TcpConnections(Responder responder) {
    this.responder = responder;
  }

  @Override
  protected void initChannel(Channel channel) {
    open.add(channel);
    channel.closeFuture().addListener(closed -> open.remove(channel));
    if (open.size() > MAX_CONNECTIONS) {
      open.iterator().next().close();
    }
    channel
        .config()
        .setWriteBufferWaterMark(new WriteBufferWaterMark(MAX_UNREAD_BYTES, MAX_UNREAD_BYTES));
    // The timeout follows the decoder, so that only a whole question puts it off.
    channel
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(MAX_QUESTION_BYTES, 0, 2, 0, 2),
            new LengthFieldPrepender(2),
            new ReadTimeoutHandler(IDLE_SECONDS),
            new Questions());
  }

  private final class Questions extends SimpleChannelInboundHandler<ByteBuf> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf question) {
      Channel channel = context.channel();
      if (!channel.isWritable() || !open.remove(channel)) {
        channel.close();
        return;
      }
      open.add(channel);
      responder
          .answer(ByteBufUtil.getBytes(question), false)
          .ifPresentOrElse(
              bytes -> context.writeAndFlush(Unpooled.wrappedBuffer(bytes)), channel::close);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      context.close();
    }
  }
}
