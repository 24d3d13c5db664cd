package dev.rollcall.controller.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.rollcall.controller.platform.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A name in the upstreams folder. A new one comes from the machine and the folder's path, so that a
 * reinstall in the same place takes over what the last installation left in etcd.
 */
final class FolderInstallation implements Installation {

  private static final Logger log = LoggerFactory.getLogger(FolderInstallation.class);

  private final Path file;
  private @Nullable String name;

  FolderInstallation(Path upstreams) {
    this.file = upstreams.toAbsolutePath().normalize().resolve(".installation");
  }

  @Override
  public synchronized String name() {
    String found = read(file);
    if (found.isEmpty()) {
      found = name == null ? ofThisPlace() : name;
      try {
        Files.writeString(file, found);
      } catch (IOException e) {
        // Publishing to the same folder fails too, and says so.
        log.debug("Cannot write {}", file, e);
      }
    }
    name = found;
    return found;
  }

  private String ofThisPlace() {
    String machine = read(Path.of("/etc/machine-id")) + read(Path.of("/proc/sys/kernel/hostname"));
    String place = (machine.isEmpty() ? UUID.randomUUID() : machine) + " " + file;
    return Hashing.sha256().hashString(place, UTF_8).toString().substring(0, 12);
  }

  private static String read(Path path) {
    try {
      return Files.exists(path) ? Files.readString(path).strip() : "";
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + path + ": " + e, e);
    }
  }
}
