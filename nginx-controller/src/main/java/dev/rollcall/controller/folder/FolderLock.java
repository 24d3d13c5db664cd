package dev.rollcall.controller.folder;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.loop.Claim;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The claim to lead outside Kubernetes: a lock on the folder, freed when its holder ends. */
final class FolderLock implements Claim {

  private static final Logger log = LoggerFactory.getLogger(FolderLock.class);
  private static final Duration INTERVAL = ofMillis(100);

  private final FileChannel channel;
  private volatile @Nullable FileLock lock;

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
  public Duration renew() {
    try {
      if (!isHeld()) {
        lock = channel.tryLock();
      }
      return INTERVAL;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean isHeld() {
    FileLock held = lock;
    return held != null && held.isValid();
  }

  @Override
  public void release() {
    FileLock held = lock;
    try {
      if (held != null) {
        held.release();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
