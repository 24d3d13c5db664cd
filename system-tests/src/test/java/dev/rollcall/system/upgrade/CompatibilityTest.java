package dev.rollcall.system.upgrade;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.project.Settings;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a program written against the last release relies on is all still there. */
@Tag("long")
class CompatibilityTest {

  private final Path released = Released.root();

  @ParameterizedTest
  @ValueSource(strings = {"registry-client", "registry-spring-boot-starter"})
  void theJavaApiIsCompatibleInSourceAndBinary(String module) {
    List<JApiClass> classes =
        new JarArchiveComparator(new JarArchiveComparatorOptions())
            .compare(library(released, module), library(Project.ROOT, module));

    assertThat(classes).isNotEmpty();
    List<JApiClass> broken =
        classes.stream()
            .filter(each -> !each.isBinaryCompatible() || !each.isSourceCompatible())
            .collect(toCollection(ArrayList::new));
    assertThat(broken).withFailMessage(() -> describe(broken)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "registry-api/src/main/resources/openapi.yaml",
        "helm/rollcall/values.schema.json",
        "helm/rollcall/crds/serviceroutes.rollcall.dev-v1.yml",
        "helm/rollcall/crds/staticservices.rollcall.dev-v1.yml"
      })
  void schemasOnlyGrow(String file) {
    assertThat(Superset.losses(document(released, file), document(Project.ROOT, file))).isEmpty();
  }

  @Test
  void everyHelmValueRemains() {
    String file = "helm/rollcall/values.yaml";

    assertThat(names("", document(Project.ROOT, file)))
        .containsAll(names("", document(released, file)).toList());
  }

  /** In each release, ManualTest holds the page to the settings that the code has. */
  @Test
  void everySettingRemains() {
    // CHANGELOG.md names the one that went: a declared instance has no timer.
    assertThat(Settings.inManual(released))
        .filteredOn(name -> !Settings.inCode().contains(name))
        .containsExactly("rollcall.declared.ttl");
  }

  private static JApiCmpArchive library(Path checkout, String module) {
    JsonNode chart = document(checkout, "helm/rollcall/Chart.yaml");
    String version = chart.path("appVersion").asString();
    return new JApiCmpArchive(
        checkout.resolve(module + "/target/" + module + "-" + version + ".jar").toFile(), version);
  }

  private static String describe(List<JApiClass> classes) {
    Options options = Options.newDefault();
    options.setOutputOnlyModifications(true);
    return new StdoutOutputGenerator(options, classes).generate();
  }

  private static JsonNode document(Path checkout, String file) {
    JsonNode document = Project.yaml(Project.read(checkout.resolve(file)));
    return withDefinitionsInPlace(document, document);
  }

  /** A schema that moves into the definitions is still the same schema. */
  private static JsonNode withDefinitionsInPlace(JsonNode node, JsonNode document) {
    String reference = node.path("$ref").asString("");
    if (reference.startsWith("#/definitions/")) {
      return withDefinitionsInPlace(document.at(reference.substring(1)), document);
    }
    node.properties()
        .forEach(field -> field.setValue(withDefinitionsInPlace(field.getValue(), document)));
    return node;
  }

  private static Stream<String> names(String prefix, JsonNode values) {
    return values
        .propertyStream()
        .flatMap(
            each ->
                Stream.concat(
                    Stream.of(prefix + each.getKey()),
                    names(prefix + each.getKey() + ".", each.getValue())));
  }
}
