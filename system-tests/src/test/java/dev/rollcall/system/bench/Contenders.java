package dev.rollcall.system.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts the programs, on the same JVM and with the same heap limit. */
final class Contenders {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final List<String> COMMON =
      List.of(
          JAVA, "-Xmx512m", "-Djdk.net.hosts.file=" + Child.HOSTS, "-Dserver.address=127.0.0.1");
  private static final Map<String, Path> unpacked = new HashMap<>();

  /** The JVM's flags, and whether there is an ahead-of-time cache. */
  enum Tuning {
    NO_FLAGS,
    NO_FLAGS_AND_CACHE,
    OUR_FLAGS,
    /** As in Rollcall's images. */
    OUR_FLAGS_AND_CACHE;

    Stream<String> flags() {
      return this == OUR_FLAGS || this == OUR_FLAGS_AND_CACHE
          ? Stream.of("@" + Project.ROOT.resolve("registry-api/jvm.options"))
          : Stream.empty();
    }

    boolean hasCache() {
      return this == NO_FLAGS_AND_CACHE || this == OUR_FLAGS_AND_CACHE;
    }
  }

  private Contenders() {}

  static Server registry(Etcd etcd, String... options) {
    return registry(Tuning.OUR_FLAGS, etcd, options);
  }

  static Server registry(Tuning tuning, Etcd etcd, String... options) {
    return start(
        launch("registry-api", tuning),
        Stream.concat(
            Stream.of(
                "--rollcall.etcd.endpoints=" + etcd.url(),
                "--rollcall.admission.allow-loopback=true",
                "--rollcall.admission.max-instances=200000"),
            Stream.of(options)));
  }

  static Server controller(
      Etcd etcd, Server registry, Path upstreams, Gateway gateway, String... options) {
    return start(
        launch("nginx-controller", Tuning.OUR_FLAGS),
        Stream.concat(
            Stream.of(
                "--rollcall.etcd.endpoints=" + etcd.url(),
                "--rollcall.guard.registry-urls=" + registry.url(),
                "--rollcall.folder.upstreams=" + upstreams,
                "--rollcall.folder.gateways=" + gateway.adminUrl()),
            Stream.of(options)));
  }

  static Server eureka(Tuning tuning, String... options) {
    return start(launch("test-peers/eureka-server", tuning), Stream.of(options));
  }

  static long residentMegabytes(Server server) {
    return kilobytes(server.process().handle(), "Rss:") / 1024;
  }

  /** Of a process and its descendants, with each page that they share counted once. */
  static long familyMegabytes(Child head) {
    return Stream.concat(Stream.of(head.handle()), head.handle().descendants())
            .mapToLong(process -> kilobytes(process, "Pss:"))
            .sum()
        / 1024;
  }

  /** What is left after a full collection. */
  static double liveMegabytes(Server server) {
    String histogram =
        Shell.run(
                Path.of(JAVA).resolveSibling("jcmd").toString(),
                "" + server.process().handle().pid(),
                "GC.class_histogram")
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 1048576.0;
  }

  /** A process that has ended meanwhile has none. */
  private static long kilobytes(ProcessHandle process, String field) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/smaps_rollup")).stream()
          .filter(line -> line.startsWith(field))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException e) {
      // One that its parent has yet to wait for counts as alive, but has no command.
      assertThat(process.info().command()).as(e.toString()).isEmpty();
      return 0;
    }
  }

  /** Unpacks the jar, and records any cache, as the Dockerfile does it. */
  private static List<String> launch(String module, Tuning tuning) {
    Path folder = unpacked.computeIfAbsent(module, Contenders::unpack);
    Path cache = folder.resolve(tuning + ".aot");
    List<String> launch = new ArrayList<>(tuning.flags().toList());
    if (tuning.hasCache()) {
      assumeTrue(Runtime.version().feature() >= 25, "an ahead-of-time cache needs Java 25");
      if (!Files.exists(cache)) {
        Shell.run(
            Map.of(),
            Stream.of(
                    COMMON,
                    launch,
                    List.of(
                        "-XX:AOTCacheOutput=" + cache,
                        "-Dspring.context.exit=onRefresh",
                        "-jar",
                        folder + "/app.jar",
                        "--server.port=" + Project.freePort(),
                        "--rollcall.etcd.endpoints=http://127.0.0.1:" + Project.freePort()))
                .flatMap(List::stream)
                .toList());
      }
      launch.add("-XX:AOTCache=" + cache);
    }
    launch.addAll(List.of("-jar", folder + "/app.jar"));
    return launch;
  }

  private static Path unpack(String module) {
    Path folder = Project.folder("unpacked");
    Shell.run(
        JAVA,
        "-Djarmode=tools",
        "-jar",
        Project.jar(module),
        "extract",
        "--application-filename",
        "app.jar",
        "--destination",
        folder.toString());
    return folder;
  }

  private static Server start(List<String> launch, Stream<String> options) {
    int port = Project.freePort();
    return new Server(
        new Child(
            "contender",
            Map.of(),
            Stream.of(COMMON.stream(), launch.stream(), Stream.of("--server.port=" + port), options)
                .flatMap(part -> part)
                .toList()),
        port);
  }
}
