package dev.rollcall.api.status;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/** Makes one class's logging block until it is opened, as a full pipe to a log collector does. */
final class BlockedLog extends AppenderBase<ILoggingEvent> implements AutoCloseable {

  private final Logger logger;
  private final CountDownLatch open = new CountDownLatch(1);
  private final List<String> lines = new CopyOnWriteArrayList<>();

  BlockedLog(Class<?> source) {
    logger = (Logger) LoggerFactory.getLogger(source);
    logger.setAdditive(false);
    logger.addAppender(this);
    start();
  }

  /** The lines so far, including one that is blocked. */
  List<String> lines() {
    return lines;
  }

  void open() {
    open.countDown();
  }

  @Override
  public void close() {
    open();
    logger.detachAppender(this);
    logger.setAdditive(true);
  }

  @Override
  protected void append(ILoggingEvent event) {
    lines.add(event.getFormattedMessage());
    Uninterruptibles.awaitUninterruptibly(open);
  }
}
