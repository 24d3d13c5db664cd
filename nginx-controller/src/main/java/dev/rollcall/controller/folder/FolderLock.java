package dev.rollcall.controller.folder;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.rollcall.core.loop.Claim;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The claim to lead outside Kubernetes: a lock on a file in the folder, freed when its holder ends.
 * If the folder is deleted, it is made again and every controller competes anew.
 */
final class FolderLock implements Claim {
  private static final Logger log = LoggerFactory.getLogger(FolderLock.class);
  private static final Duration INTERVAL = ofMillis(100);

  private final Path file;
  private FileChannel channel;

  /** The identity of the file that the channel is open on. */
  private Optional<Object> opened;

  private volatile @Nullable FileLock lock;

  FolderLock(Path folder) throws IOException {
    this.file = folder.resolve(".lock");
    this.channel = open();
    this.opened = identity();
    this.lock = channel.tryLock();
    if (lock == null) {
      log.warn("Another controller is writing to {}; standing by until it ends", folder);
    }
  }

  @Override
  public Duration renew() {
    try {
      if (!channel.isOpen() || !Files.exists(file) || !identity().equals(opened)) {
        channel.close();
        channel = open();
        opened = identity();
      }
      if (!isHeld()) {
        lock = channel.tryLock();
      }
      return INTERVAL;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot lock " + file + ": " + e, e);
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
      if (held != null && held.isValid()) {
        held.release();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private FileChannel open() throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private Optional<Object> identity() throws IOException {
    return Optional.ofNullable(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
  }
}
