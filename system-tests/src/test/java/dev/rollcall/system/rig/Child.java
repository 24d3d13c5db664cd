package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test owns. It can be stopped, frozen and started again. */
public final class Child implements AutoCloseable {
  /** Names resolve from this file alone, so that no test sends a DNS query. */
  public static final Path HOSTS =
      Project.write(Project.folder("hosts").resolve("hosts"), "127.0.0.1 localhost pay.test\n");

  /** Most of the tests' time goes into starting JVMs, and these make that cheaper. */
  public static final List<String> QUICK_JVM =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:MetaspaceSize=128m",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-Dspring.backgroundpreinitializer.ignore=true");

  private static final Set<String> STARTED_OFTEN =
      Set.of(
          "registry-api", "nginx-controller", "test-peers/eureka-app", "examples/policy-service");
  private static final Set<Child> running = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> running.forEach(Child::kill)));
  }

  private final ProcessBuilder builder;
  private final Path log;
  private Process process;

  public Child(String name, Map<String, String> environment, List<String> command) {
    this.log = Project.folder(name).resolve("log");
    this.builder =
        new ProcessBuilder(command)
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    start();
  }

  /**
   * Runs a module's jar on loopback, tuned to start quickly. Options that begin with -X or -D go to
   * the JVM.
   */
  public static Child java(String module, List<String> options) {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(QUICK_JVM);
    command.addAll(List.of("-XX:+UseSerialGC", "-Xmx256m", "-Djdk.net.hosts.file=" + HOSTS));
    List<String> launch =
        STARTED_OFTEN.stream().anyMatch(module::endsWith)
            ? QuickStart.launch(module, command)
            : List.of("-jar", Project.jar(module));
    Map<Boolean, List<String>> forJvm =
        options.stream().collect(partitioningBy(option -> option.matches("-[XD].*")));
    command.addAll(forJvm.get(true));
    command.addAll(launch);
    command.add("--server.address=127.0.0.1");
    command.addAll(forJvm.get(false));
    return new Child(Path.of(module).getFileName().toString(), Map.of(), command);
  }

  /** Gives a name another address, or with none takes it away. */
  public static synchronized void resolve(String name, String... addresses) {
    Project.write(
        HOSTS,
        Stream.concat(
                Project.read(HOSTS).lines().filter(line -> !line.endsWith(" " + name)),
                Stream.of(addresses).map(address -> address + " " + name))
            .collect(joining("\n", "", "\n")));
  }

  /** Starts it with more arguments, which stay for later starts. */
  public void startWith(String... arguments) {
    builder.command().addAll(List.of(arguments));
    start();
  }

  public void start() {
    process = unchecked(builder::start);
    running.add(this);
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public String log() {
    return Project.read(log);
  }

  /** Sends SIGTERM and waits for the end. */
  public void stop() {
    process.destroy();
    awaitExit();
  }

  public int awaitExit() {
    assertThat(unchecked(() -> process.waitFor(90, TimeUnit.SECONDS)))
        .as("the process ended; see %s", log)
        .isTrue();
    return process.exitValue();
  }

  public void kill() {
    List<ProcessHandle> family = family();
    family.forEach(ProcessHandle::destroyForcibly);
    unchecked(process::waitFor);
    running.remove(this);
  }

  public void signal(String name) {
    Shell.run("sh", "-c", "kill -" + name + " " + process.pid());
  }

  public void freeze() {
    signalFamily("STOP");
  }

  public void thaw() {
    signalFamily("CONT");
  }

  @Override
  public void close() {
    kill();
  }

  private void signalFamily(String name) {
    signal(name);
    // Short-lived descendants may be gone by now.
    process
        .descendants()
        .forEach(
            each ->
                Shell.attempt(Map.of(), List.of("sh", "-c", "kill -" + name + " " + each.pid())));
  }

  private List<ProcessHandle> family() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }
}
