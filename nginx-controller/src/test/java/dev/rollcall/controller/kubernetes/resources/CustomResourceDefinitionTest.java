package dev.rollcall.controller.kubernetes.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.kubernetes.routes.ServiceRoute;
import dev.rollcall.controller.kubernetes.statics.StaticServiceResource;
import io.fabric8.crdv2.generator.CRDGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomResourceDefinitionTest {

  @ParameterizedTest
  @ValueSource(
      strings = {"serviceroutes.rollcall.dev-v1.yml", "staticservices.rollcall.dev-v1.yml"})
  void theChartShipsTheSchemaThatTheClassesGive(String file) throws IOException {
    Path generated = Files.createDirectories(Path.of("target/crds"));
    new CRDGenerator()
        .inOutputDir(generated.toFile())
        .withMinQuotes(true)
        .customResourceClasses(ServiceRoute.class, StaticServiceResource.class)
        .generate();
    // The API server drops a column's priority of 0. A definition that has one never equals the
    // stored one, so Helm's server-side apply would conflict with an earlier kubectl apply.
    Path definition = generated.resolve(file);
    Files.writeString(definition, Files.readString(definition).replaceAll(" +priority: 0\n", ""));

    assertThat(Path.of("../helm/rollcall/crds", file))
        .as("copy nginx-controller/target/crds to helm/rollcall, then run scripts/render-k8s")
        .hasSameTextualContentAs(definition);
  }
}
