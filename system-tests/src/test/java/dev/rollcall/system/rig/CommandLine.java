package dev.rollcall.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/** scripts/rollcall, pointed at a stack. */
public record CommandLine(Stack stack, String token) {
  /** Runs a line of words between spaces, and gives all that it printed. */
  public String expect(int status, String line) {
    Shell.Result result =
        Shell.attempt(
            Map.of("ROLLCALL_URL", stack.api.url(), "ROLLCALL_TOKEN", token),
            List.of(("scripts/rollcall " + line).split(" ")));
    assertThat(result.exitCode()).as(result.output()).isEqualTo(status);
    return result.output();
  }
}
