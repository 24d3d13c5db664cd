package dev.rollcall.system.containers;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** Renders the chart with no cluster, as Argo CD does. */
final class Chart {
  private Chart() {}

  static String render(String namespace, String values, String... arguments) {
    return Shell.run(Map.of(), command(namespace, values, arguments));
  }

  static String refusal(String values) {
    Shell.Result result = Shell.attempt(Map.of(), command("platform", values));
    assertThat(result.exitCode()).isNotZero();
    return result.output();
  }

  /** Each object by its kind and name, as in Deployment/rollcall-gateway. */
  static Map<String, JsonNode> objects(String manifests) {
    return StreamSupport.stream(new Yaml().loadAll(manifests).spliterator(), false)
        .filter(Objects::nonNull)
        .<JsonNode>map(Http.JSON::valueToTree)
        .collect(
            toMap(
                each -> each.path("kind").asString() + "/" + each.at("/metadata/name").asString(),
                each -> each));
  }

  private static List<String> command(String namespace, String values, String... arguments) {
    Path file = Project.write(Project.folder("values").resolve("values.yaml"), values);
    return Stream.concat(
            Stream.of(
                Project.program("helm"),
                "template",
                "rollcall",
                "helm/rollcall",
                "-n",
                namespace,
                "--kube-version",
                "1.34.0",
                "-f",
                file.toString()),
            Stream.of(arguments))
        .toList();
  }
}
