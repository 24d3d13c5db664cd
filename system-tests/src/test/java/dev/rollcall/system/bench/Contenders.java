package dev.rollcall.system.bench;

import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Starts the programs as they are deployed, on the same JVM and with the same heap limit. */
final class Contenders {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final List<String> COMMON =
      List.of(
          JAVA, "-Xmx512m", "-Djdk.net.hosts.file=" + Child.HOSTS, "-Dserver.address=127.0.0.1");
  private static final String SHIPPED = "@" + Project.ROOT.resolve("registry-api/jvm.options");
  private static final Map<String, List<String>> launches = new HashMap<>();

  private Contenders() {}

  static Server registry(Etcd etcd, String... options) {
    return start(
        asInTheImage("registry-api", SHIPPED),
        Stream.concat(
            Stream.of(
                "--rollcall.etcd.endpoints=" + etcd.url(),
                "--rollcall.admission.allow-loopback=true",
                "--rollcall.admission.max-instances=200000"),
            Stream.of(options)));
  }

  static Server controller(Etcd etcd, Server registry, Path upstreams, Gateway gateway) {
    return start(
        asInTheImage("nginx-controller", SHIPPED),
        Stream.of(
            "--rollcall.etcd.endpoints=" + etcd.url(),
            "--rollcall.guard.registry-urls=" + registry.url(),
            "--rollcall.folder.upstreams=" + upstreams,
            "--rollcall.folder.gateways=" + gateway.adminUrl()));
  }

  static Server eureka(String... options) {
    return start(List.of("-jar", Project.jar("test-peers/eureka-server")), Stream.of(options));
  }

  static Server plainRegistry(Etcd etcd) {
    return start(
        List.of("-jar", Project.jar("registry-api")),
        Stream.of("--rollcall.etcd.endpoints=" + etcd.url()));
  }

  static long residentMegabytes(Server server) {
    return Project.read(Path.of("/proc/" + server.process().handle().pid() + "/status"))
        .lines()
        .filter(line -> line.startsWith("VmRSS"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .sum();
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

  /** Runs a task for each number in a range, many at a time. */
  static void forEach(int from, int to, IntConsumer task) {
    Flux.range(from, to - from)
        .flatMap(
            number ->
                Mono.fromRunnable(() -> task.accept(number))
                    .subscribeOn(Schedulers.boundedElastic()),
            16)
        .blockLast();
  }

  /** Unpacked, and from Java 25 on with an ahead-of-time cache, as the Dockerfile does it. */
  private static List<String> asInTheImage(String module, String options) {
    return launches.computeIfAbsent(
        module,
        first -> {
          Path folder = Project.folder(module + "-image");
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
          if (Runtime.version().feature() < 25) {
            return List.of(options, "-jar", folder + "/app.jar");
          }
          Shell.run(
              JAVA,
              options,
              "-Xmx512m",
              "-XX:AOTCacheOutput=" + folder + "/app.aot",
              "-Dspring.context.exit=onRefresh",
              "-jar",
              folder + "/app.jar",
              "--rollcall.etcd.endpoints=http://127.0.0.1:" + Project.freePort(),
              "--rollcall.folder.upstreams=" + folder + "/training");
          return List.of(
              options, "-XX:AOTCache=" + folder + "/app.aot", "-jar", folder + "/app.jar");
        });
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
