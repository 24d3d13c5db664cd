package dev.rollcall.system.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
  void everyPackageOfBothProgramsSaysWhatItIsFor() {
    assertThat(ArchitectureTest.PRODUCT.stream().map(JavaClass::getPackageName).distinct())
        .isNotEmpty()
        .allSatisfy(
            name ->
                assertThat(
                        Shell.run(
                            "sh",
                            "-c",
                            "cat */src/main/java/$0/package-info.java",
                            name.replace('.', '/')))
                    .startsWith("/**"));
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    List<Path> pages = new ArrayList<>(pages());
    Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md")
        .map(Project.ROOT::resolve)
        .forEach(pages::add);

    for (Path page : pages) {
      for (String link : Project.find("]\\(([^):]+)\\)", page.toString()).toList()) {
        String[] parts = link.split("#", -1);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(
                  Project.find("(?m)^#+ (.*)", target.toString())
                      .map(
                          heading ->
                              heading
                                  .toLowerCase(Locale.ROOT)
                                  .replaceAll("[^\\w -]", "")
                                  .replace(' ', '-')))
              .as("%s in %s", link, page)
              .contains(parts[1]);
        }
      }
    }
  }

  @Test
  void theReadmeLinksEveryPage() throws IOException {
    assertThat(Project.read(Project.ROOT.resolve("README.md")))
        .contains(pages().stream().map(page -> "(docs/" + page.getFileName() + ")").toList());
  }

  @Test
  void theOnCallPageHasEveryAlertAndTheCausesOfNginxsOwnErrors() {
    List<String> names =
        Stream.concat(
                Project.find("alert: (\\w+)", "helm/rollcall/monitoring/alerts.yaml"),
                Project.find(
                    "(?m)^  (?:\\d+|\"~50.*\") ([a-z-]+);", "helm/rollcall/gateway/problems.conf"))
            .map(name -> "`" + name + "`")
            .toList();

    assertThat(names).contains("`RollcallStale`", "`connection-refused`");
    assertThat(Project.read(Project.ROOT.resolve("docs/on-call.md"))).contains(names);
  }

  @Test
  void aPodWhoseGateNeverOpensIsExplainedWhereItsOwnerLooksFirst() {
    assertThat(Stream.of("docs/pods.md", "docs/on-call.md"))
        .allSatisfy(
            page -> assertThat(Project.find("(.*readiness gate.*`teams`)", page)).isNotEmpty());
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

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Project.ROOT.resolve("docs"))) {
      return docs.filter(page -> page.toString().endsWith(".md")).toList();
    }
  }
}
