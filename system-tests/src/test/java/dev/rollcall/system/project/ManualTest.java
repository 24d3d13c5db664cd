package dev.rollcall.system.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import dev.rollcall.system.rig.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.ConfigurationProperties;

class ManualTest {
  @Test
  void everySettingIsDocumentedOnceAndNoOther() {
    Stream<String> properties =
        ArchitectureTest.PRODUCT.stream()
            .filter(type -> type.isAnnotatedWith(ConfigurationProperties.class))
            .flatMap(
                type ->
                    settings(
                        type.getAnnotationOfType(ConfigurationProperties.class).value(), type));
    Stream<String> variables =
        Stream.of(
                "helm/rollcall/gateway/gateway.sh",
                "helm/rollcall/gateway/caught-up.sh",
                "scripts/run")
            .flatMap(script -> find("\\b((?:GATEWAY|ROLLCALL)_\\w+)", script))
            .distinct();

    assertThat(find("(?m)^\\| `([\\w.-]+)` \\|", "docs/configuration.md"))
        .containsExactlyInAnyOrderElementsOf(Stream.concat(properties, variables).toList());
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    try (Stream<Path> docs = Files.list(Project.ROOT.resolve("docs"))) {
      List<Path> pages =
          Stream.concat(
                  Stream.of("README.md", "CONTRIBUTING.md").map(Project.ROOT::resolve),
                  docs.filter(page -> page.toString().endsWith(".md")))
              .toList();

      assertThat(
              pages.stream()
                  .flatMap(
                      page -> find("]\\(([^)#:]+)[)#]", page.toString()).map(page::resolveSibling)))
          .isNotEmpty()
          .allSatisfy(target -> assertThat(target).exists());
    }
  }

  private static Stream<String> settings(String prefix, JavaClass type) {
    return type.getFields().stream()
        .filter(field -> !field.getModifiers().contains(JavaModifier.STATIC))
        .flatMap(
            field -> {
              String name =
                  prefix
                      + "."
                      + field.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
              return field.getRawType().getPackageName().startsWith("dev.rollcall")
                  ? settings(name, field.getRawType())
                  : Stream.of(name);
            });
  }

  private static Stream<String> find(String pattern, String file) {
    return Pattern.compile(pattern)
        .matcher(Project.read(Project.ROOT.resolve(file)))
        .results()
        .map(found -> found.group(1));
  }
}
