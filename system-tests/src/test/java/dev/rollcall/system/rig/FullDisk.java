package dev.rollcall.system.rig;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Makes the controller's writes to the upstreams folder fail as on a full disk, until closed. */
public final class FullDisk implements AutoCloseable {
  private static final Path ALWAYS_FULL = Path.of("/dev/full");

  private final Path draft;

  public FullDisk(Path upstreams) {
    assumeTrue(Files.exists(ALWAYS_FULL), "this system has no " + ALWAYS_FULL);
    draft = upstreams.resolve(".draft");
    // The controller may be between writing a draft and renaming it.
    Waits.eventually(() -> Files.createSymbolicLink(draft, ALWAYS_FULL));
  }

  @Override
  public void close() {
    Project.unchecked(() -> Files.deleteIfExists(draft));
  }
}
