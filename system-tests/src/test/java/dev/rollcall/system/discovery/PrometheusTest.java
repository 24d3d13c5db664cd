package dev.rollcall.system.discovery;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.TokenFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrometheusTest {
  @Test
  void prometheusFindsAndScrapesInstancesWithTheExampleAndAToken() {
    String address = "127.0.0.1:" + Project.freePort();
    try (Etcd etcd = new Etcd();
        Server registry = Server.registry(etcd.url(), new TokenFile("pay").option()).awaitReady()) {
      Api api = TokenFile.asAdmin(registry.url());
      // The registry has metrics, so it stands for an instance.
      api.register(
          "pay", "a", registry.port(), "'version': 'v2', 'metadata': {'team.name é': 'x\\\\y'}");
      api.register("pay", "b", registry.port(), "'status': 'DOWN'");
      api.register("db", "a", 5432, "'protocol': 'tcp'");
      Path folder = Project.folder("prometheus");
      Project.write(folder.resolve("rollcall-token"), TokenFile.of("pay"));
      Path config =
          Project.write(
              folder.resolve("prometheus.yaml"),
              "global: {scrape_interval: 1s}\n"
                  + Project.read(Project.ROOT.resolve("examples/discovery/prometheus.yaml"))
                      .replace("http://localhost:8761", registry.url())
                      .replace("/etc/prometheus", folder.toString()));

      try (Child prometheus =
          new Child(
              "prometheus",
              Map.of(),
              List.of(
                  Project.program("prometheus"),
                  "--config.file=" + config,
                  "--web.listen-address=" + address,
                  "--storage.tsdb.path=data"))) {
        Http server = new Http("http://" + address);
        eventually(
            () ->
                assertThat(
                        server
                            .get("/api/v1/query?query=rollcall_instances")
                            .json()
                            .findValuesAsString("instance"))
                    .as(prometheus.log())
                    .containsExactlyInAnyOrder("a", "b"));
        assertThat(server.get("/api/v1/targets?state=active").body())
            .contains("\"__meta_rollcall_metadata_team_name__\":\"x\\\\y\"", "\"version\":\"v2\"")
            .doesNotContain("5432");
      }

      assertThat(
              api.get("/v1/prometheus/targets?service=PAY&service=none")
                  .json()
                  .findValuesAsString("__meta_rollcall_id"))
          .containsExactly("a");
      assertThat(api.get("/v1/prometheus/targets?zone=west").body()).isEqualTo("[]");
      registry.api().get("/v1/prometheus/targets").expect(401);
    }
  }
}
