package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The script alone, fed the way a kubelet feeds a ConfigMap volume. */
class ReloadScriptTest {
  private final Path mount = Project.folder("mount");

  @AutoClose private final Gateway gateway = new Gateway(mount, Map.of());

  @Test
  void answers503UntilAFileIsPublishedAndLoadsTheLastOfTwoQuickSwaps() throws IOException {
    eventually(() -> assertThat(gateway.fresh("/").expect(503).body()).contains("no routes"));
    Files.createSymbolicLink(mount.resolve("rollcall.conf"), Path.of("..data/rollcall.conf"));

    for (int generation = 2; generation <= 20; generation += 2) {
      swap(generation - 1);
      swap(generation);
      long last = generation;
      eventually(() -> assertThat(gateway.generation()).isEqualTo(last));
    }
  }

  @Test
  void keepsServingThroughABrokenFileAndReadsAGzippedOne() throws IOException {
    Project.write(mount.resolve("rollcall.conf"), file(1));
    eventually(() -> assertThat(gateway.generation()).isEqualTo(1));

    Project.write(mount.resolve("rollcall.conf"), "nonsense;");
    eventually(() -> assertThat(gateway.process().log()).contains("unknown directive"));
    assertThat(gateway.generation()).isEqualTo(1);

    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(mount.resolve("rollcall.conf.gz")))) {
      out.write(file(2).getBytes(UTF_8));
    }
    Files.delete(mount.resolve("rollcall.conf"));
    eventually(() -> assertThat(gateway.generation()).isEqualTo(2));
  }

  @Test
  void loadsAFileThatIsRewrittenInPlace() throws IOException {
    Project.write(mount.resolve("rollcall.conf"), file(1));
    eventually(() -> assertThat(gateway.generation()).isEqualTo(1));

    Files.writeString(mount.resolve("rollcall.conf"), file(2));

    eventually(() -> assertThat(gateway.generation()).isEqualTo(2));
  }

  private void swap(int generation) throws IOException {
    Project.write(mount.resolve("v" + generation + "/rollcall.conf"), file(generation));
    Path link = Files.createSymbolicLink(mount.resolve("..data_tmp"), Path.of("v" + generation));
    Files.move(link, mount.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static String file(int generation) {
    return "map \"\" $rollcall_generation { default %d; } server { include listen-default.conf; }"
        .formatted(generation);
  }
}
