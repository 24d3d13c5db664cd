package dev.rollcall.controller.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.controller.platform.Publisher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Publishes by renaming a finished file into place. {@link FolderLock} keeps other writers out. */
final class FilePublisher implements Publisher {
  private final Path target;
  private final BooleanSupplier leading;

  FilePublisher(Path folder, BooleanSupplier leading) {
    this.leading = leading;
    this.target = folder.resolve(ConfigFile.NAME);
  }

  @Override
  public Slot read() {
    Optional<ConfigFile> found = load();
    return new Slot() {
      @Override
      public Optional<ConfigFile> file() {
        return found;
      }

      @Override
      public void replace(ConfigFile next) {
        // A controller that is stuck between read and write gives up the lock, so another may have
        // written since.
        if (!leading.getAsBoolean() || !load().equals(found)) {
          throw new IllegalStateException("Another controller has taken over " + target);
        }
        store(next);
      }
    };
  }

  private Optional<ConfigFile> load() {
    try {
      return Optional.of(ConfigFile.parse(new String(Files.readAllBytes(target), UTF_8)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + target + ": " + e, e);
    }
  }

  private void store(ConfigFile file) {
    Path draft = target.resolveSibling(".draft");
    try {
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.writeString(draft, file.text());
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + target + ": " + e, e);
    }
  }
}
