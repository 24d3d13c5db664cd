package dev.rollcall.controller.kubernetes.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crdv2.generator.CRDGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CustomResourceDefinitionTest {
  private static final String FILE = "serviceroutes.rollcall.dev-v1.yml";

  @Test
  void theChartShipsTheSchemaThatTheClassesGive() throws IOException {
    Path generated = Files.createDirectories(Path.of("target/crds"));
    new CRDGenerator()
        .inOutputDir(generated.toFile())
        .withMinQuotes(true)
        .customResourceClasses(ServiceRoute.class)
        .generate();

    assertThat(Path.of("../helm/rollcall/crds", FILE))
        .as("copy nginx-controller/target/crds to helm/rollcall, then run scripts/render-k8s")
        .hasSameTextualContentAs(generated.resolve(FILE));
  }
}
