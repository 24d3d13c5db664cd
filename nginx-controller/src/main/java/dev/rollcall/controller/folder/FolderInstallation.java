package dev.rollcall.controller.folder;

import dev.rollcall.controller.platform.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A random name in the upstreams folder. It is written again if that folder is lost. */
final class FolderInstallation implements Installation {
  private final Path file;
  private String name = UUID.randomUUID().toString();

  FolderInstallation(Path upstreams) {
    this.file = upstreams.resolve(".installation");
  }

  @Override
  public synchronized String name() {
    try {
      String found = Files.exists(file) ? Files.readString(file).strip() : "";
      if (found.isEmpty()) {
        Files.writeString(file, name);
      } else {
        name = found;
      }
      return name;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot keep this installation's name in " + file + ": " + e, e);
    }
  }
}
