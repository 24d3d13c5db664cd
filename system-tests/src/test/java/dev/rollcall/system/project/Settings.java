package dev.rollcall.system.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import dev.rollcall.system.rig.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The names of all settings and environment variables. */
public final class Settings {

  private Settings() {}

  public static List<String> inCode() {
    Stream<String> properties =
        ArchitectureTest.PRODUCT.stream()
            .filter(type -> type.isAnnotatedWith(ConfigurationProperties.class))
            .flatMap(
                type ->
                    settings(
                        type.getAnnotationOfType(ConfigurationProperties.class).value(), type));
    Stream<String> variables =
        Stream.of(
                "helm/rollcall/gateway/settings.sh",
                "helm/rollcall/gateway/caught-up.sh",
                "scripts/run")
            .flatMap(script -> Project.find("\\b((?:GATEWAY|ROLLCALL)_\\w+)", script))
            .distinct();
    return Stream.concat(properties, variables).toList();
  }

  public static List<String> inManual(Path checkout) {
    List<String> names =
        Project.find(
                "(?m)^\\| `([\\w.-]+)` \\|", checkout.resolve("docs/configuration.md").toString())
            .toList();
    assertThat(names).isNotEmpty();
    return names;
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
              String parent = field.getRawType().isEquivalentTo(Map.class) ? name + ".NAME" : name;
              return field.getAllInvolvedRawTypes().stream()
                  .filter(each -> !field.getRawType().isEquivalentTo(List.class))
                  .filter(each -> each.getPackageName().startsWith("dev.rollcall"))
                  .findFirst()
                  .map(nested -> settings(parent, nested))
                  .orElse(Stream.of(name));
            });
  }
}
