package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Project.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a command to its end. */
public final class Shell {
  public record Result(int exitCode, String output) {}

  private Shell() {}

  public static Result attempt(Map<String, String> environment, List<String> command) {
    return unchecked(
        () -> {
          Path output = Files.createTempFile("rollcall-test", ".out");
          ProcessBuilder builder =
              new ProcessBuilder(command)
                  .directory(Project.ROOT.toFile())
                  .redirectErrorStream(true)
                  .redirectOutput(output.toFile());
          builder.environment().putAll(environment);
          Process process = builder.start();
          process.getOutputStream().close();
          if (!process.waitFor(10, TimeUnit.MINUTES)) {
            process.destroyForcibly().waitFor();
          }
          Result result = new Result(process.exitValue(), Project.read(output));
          Files.delete(output);
          return result;
        });
  }

  public static String run(Map<String, String> environment, List<String> command) {
    Result result = attempt(environment, command);
    assertThat(result.exitCode()).as("%s said:%n%s", command, result.output()).isZero();
    return result.output();
  }

  public static String run(String... command) {
    return run(Map.of(), List.of(command));
  }
}
