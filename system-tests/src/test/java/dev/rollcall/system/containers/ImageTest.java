package dev.rollcall.system.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("containers")
class ImageTest {
  /** With AOTMode=on, the JVM fails where it would otherwise ignore the cache. */
  @ParameterizedTest
  @ValueSource(strings = {"512m", "256g"})
  void theAheadOfTimeCacheIsUsedWhateverTheMachinesMemory(String memory) {
    String version =
        Project.find("appVersion: (.*)", "helm/rollcall/Chart.yaml").findFirst().orElseThrow();
    Shell.run(
        "docker",
        "build",
        "-q",
        "--target",
        "registry-api",
        "-t",
        "rollcall.local/registry-api:" + version,
        ".");

    assertThat(
            Shell.run(
                "docker",
                "run",
                "--rm",
                "--network=none",
                "-e",
                "ROLLCALL_SECURITY_OPEN=true",
                "-e",
                "JAVA_TOOL_OPTIONS=-XX:AOTMode=on -Xlog:aot -Dspring.context.exit=onRefresh"
                    + " -XX:MaxRAM="
                    + memory,
                "rollcall.local/registry-api:" + version))
        .contains("Using AOT-linked classes: true");
  }
}
