package dev.rollcall.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The checkout under test, and the programs that the tests need. */
public final class Project {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** Each test JVM has a range of its own. */
  private static final AtomicInteger nextPort =
      new AtomicInteger(8000 + 2000 * Integer.getInteger("fork", 1) + new Random().nextInt(1000));

  private static final AtomicInteger nextFolder = new AtomicInteger();

  private Project() {}

  public static String jar(String module) {
    return ROOT.resolve(module)
        .resolve("target")
        .resolve(Path.of(module).getFileName() + ".jar")
        .toString();
  }

  /** Skips the test if the program is not installed. */
  public static String program(String name) {
    Optional<Path> found =
        Arrays.stream(System.getenv("PATH").split(":", -1))
            .map(dir -> Path.of(dir, name))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(found.isPresent(), name + " is not on the PATH");
    return found.orElseThrow().toString();
  }

  /** Skips the test if the variable is not set. */
  public static String setting(String variable) {
    String value = System.getenv(variable);
    assumeTrue(value != null && !value.isBlank(), variable + " is not set");
    return value;
  }

  /** A new folder under target/, where logs stay after a failure. */
  public static Path folder(String name) {
    Path path =
        ROOT.resolve(
            "system-tests/target/runs/"
                + ProcessHandle.current().pid()
                + "-"
                + nextFolder.incrementAndGet()
                + "-"
                + name);
    return unchecked(() -> Files.createDirectories(path));
  }

  /** A port below those the system hands out, so that it stays free while its owner restarts. */
  public static int freePort() {
    while (true) {
      int port = nextPort.incrementAndGet();
      if (!isListening(port)) {
        return port;
      }
    }
  }

  public static boolean isListening(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  public static Path write(Path file, String text) {
    return unchecked(
        () -> {
          Files.createDirectories(file.getParent());
          Path draft = Files.writeString(file.resolveSibling(".draft-" + file.getFileName()), text);
          return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        });
  }

  public static String read(Path file) {
    return unchecked(() -> new String(Files.readAllBytes(file), UTF_8));
  }

  /** The first group of each match in a file. */
  public static Stream<String> find(String pattern, String file) {
    return Pattern.compile(pattern)
        .matcher(read(ROOT.resolve(file)))
        .results()
        .map(found -> found.group(1));
  }

  public static JsonNode yaml(String text) {
    return Http.JSON.valueToTree(new Yaml().load(text));
  }

  public static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
