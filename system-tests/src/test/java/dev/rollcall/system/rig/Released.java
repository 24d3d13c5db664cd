package dev.rollcall.system.rig;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The last release, as scripts/build-released leaves it: its files, with its jars built. */
public final class Released {

  private Released() {}

  /** Skips the test if the release has not been built. */
  public static Path root() {
    Path root = Project.ROOT.resolve(".tools/released");
    assumeTrue(
        Files.exists(root.resolve("built-from")),
        "scripts/build-released has not built the last release");
    return root;
  }

  /** A name for one of its modules that {@link Server#start} takes. */
  public static String module(String name) {
    return root().resolve(name).toString();
  }
}
