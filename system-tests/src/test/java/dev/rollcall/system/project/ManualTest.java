package dev.rollcall.system.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
  /** Tests shorten these timers. Users have no reason to. */
  private static final List<String> FOR_TESTS =
      List.of(
          "rollcall.loops.bound",
          "rollcall.ejection.first-length",
          "rollcall.eureka.bridge.interval",
          "rollcall.eureka.bridge.ttl",
          "rollcall.kubernetes.export-retention",
          "rollcall.kubernetes.relist-interval");

  @Test
  void everySettingIsDocumentedOnceAndNoOther() {
    assertThat(Stream.concat(Settings.inManual(Project.ROOT).stream(), FOR_TESTS.stream()))
        .containsExactlyInAnyOrderElementsOf(Settings.inCode());
  }

  @Test
  void theMapNamesEveryPackageOfBothProgramsAndNoOther() {
    List<String> packages =
        ArchitectureTest.PRODUCT.stream()
            .map(type -> type.getPackageName().replace("dev.rollcall.", ""))
            .filter(name -> name.matches("(core|api|controller)\\..+"))
            .distinct()
            .toList();

    assertThat(
            Project.find(
                "(?m)^\\| `((?:core|api|controller)\\.[\\w.]+)` \\|", "docs/architecture.md"))
        .containsExactlyInAnyOrderElementsOf(packages);
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    try (Stream<Path> docs = Files.list(Project.ROOT.resolve("docs"))) {
      List<Path> pages =
          Stream.concat(
                  Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md")
                      .map(Project.ROOT::resolve),
                  docs.filter(page -> page.toString().endsWith(".md")))
              .toList();

      assertThat(
              pages.stream()
                  .flatMap(
                      page ->
                          Project.find("]\\(([^)#:]+)[)#]", page.toString())
                              .map(page::resolveSibling)))
          .isNotEmpty()
          .allSatisfy(target -> assertThat(target).exists());
    }
  }

  @Test
  void eachLineOfWhatCallersCanDoNamesTestsThatExist() {
    List<String> rows =
        Project.find("(?s)\\| Caller \\|.*?---\\|\n(.*?)\n\n", "docs/security.md")
            .flatMap(String::lines)
            .toList();
    String tests = Shell.run("grep", "-rhoE", "void \\w+", "system-tests/src/test/java");

    assertThat(rows)
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(Splitter.on(' ').split(row.replaceFirst(".*<!-- (.*) -->.*", "$1")))
                    .allSatisfy(name -> assertThat(tests).contains("void " + name + "\n")));
  }
}
