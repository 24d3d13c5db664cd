package dev.rollcall.system.rig;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Unpacks a module's jar and records a class archive for it, which halves each of its many starts.
 */
final class QuickStart {
  private QuickStart() {}

  /** The JVM's arguments that run the module. */
  static synchronized List<String> launch(String module, List<String> java) {
    File jar = new File(Project.jar(module));
    Path folder =
        Project.ROOT.resolve(
            "system-tests/target/unpacked/" + jar.lastModified() + "-" + jar.getName());
    Path archive = folder.resolve("classes.jsa");
    String unpacked = folder.resolve("app").resolve(jar.getName()).toString();
    // Test JVMs run side by side, and share the result.
    try (FileChannel lock =
        FileChannel.open(
            Files.createDirectories(folder).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      if (!Files.exists(archive)) {
        Shell.run(
            java.get(0),
            "-Djarmode=tools",
            "-jar",
            jar.toString(),
            "extract",
            "--force",
            "--destination",
            folder.resolve("app").toString());
        String nowhere = "http://127.0.0.1:" + Project.freePort();
        Shell.run(
            Map.of(),
            Stream.concat(
                    java.stream(),
                    Stream.of(
                        "-XX:ArchiveClassesAtExit=" + archive,
                        "-Dspring.context.exit=onRefresh",
                        "-jar",
                        unpacked,
                        "--rollcall.etcd.endpoints=" + nowhere,
                        "--rollcall.guard.registry-urls=" + nowhere,
                        "--rollcall.folder.upstreams=" + folder.resolve("training"),
                        "--eureka.client.service-url.defaultZone=" + nowhere,
                        "--spring.application.name=training",
                        "--server.address=127.0.0.1",
                        "--server.port=0"))
                .toList());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.of("-XX:SharedArchiveFile=" + archive, "-jar", unpacked);
  }
}
