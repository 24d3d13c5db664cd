package dev.rollcall.controller.folder;

import dev.rollcall.controller.platform.Leadership;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leadership by a lock on the folder, which the system frees when its holder ends. */
final class FolderLock implements Leadership, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(FolderLock.class);

  private final FileChannel channel;
  private @Nullable FileLock lock;

  FolderLock(Path folder) throws IOException {
    Files.createDirectories(folder);
    this.channel =
        FileChannel.open(
            folder.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    this.lock = channel.tryLock();
    if (lock == null) {
      log.warn("Another controller is writing to {}; standing by until it ends", folder);
    }
  }

  @Override
  public synchronized boolean isLeader() {
    if (lock == null) {
      try {
        lock = channel.tryLock();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return lock != null;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
