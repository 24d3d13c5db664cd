package dev.rollcall.system.containers;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two releases in two namespaces, which know of each other only by their values. */
@Tag("containers")
class ClusterSitesTest {
  private static final String VALUES =
      """
      registry: {replicas: 1}
      controller: {replicas: 1}
      gateway: {replicas: 1}
      sites:
        tlsSecret: site
        exports: [web]
        peers: {other-site: {url: "https://%s:8444", services: [web]}}
      """;

  @Test
  void aDrainedSiteAndOneWhoseInstancesAreKilledAreServedByTheOther() {
    String node = Cluster.assumeOnTheNode();
    Cluster east = new Cluster("east");
    Cluster west = new Cluster("west");
    try (Backend inEast = new Backend("east", node);
        Backend inWest = new Backend("west", node)) {
      Path certificates =
          Certificates.forSites(
              Project.folder("sites"),
              east.namespace + "=" + host(east),
              west.namespace + "=" + host(west));
      install(east, west, certificates);
      install(west, east, certificates);
      Api eastApi = serve(east, inEast, node);
      Api westApi = serve(west, inWest, node);
      awaitOffer(eastApi, "[\"web\"]");
      String url = east.url("rollcall-gateway") + "/web/";

      try (Load load = new Load(url)) {
        eastApi.maintain("away?wait=50s", "'site': true").expect(200);
        assertThat(Load.once(url).json().path("instance").asString()).isEqualTo("west");
        load.assertNoFailure();
        awaitOffer(westApi, "[]");
        eastApi.delete("/v1/maintenance/away?wait=50s").expect(200);
        assertThat(Load.once(url).json().path("instance").asString()).isEqualTo("east");
        load.assertNoFailure();
      }
      awaitOffer(westApi, "[\"web\"]");
      try (Load load = Load.getsOnly(west.url("rollcall-gateway") + "/web/")) {
        inWest.close();
        load.assertNoFailure();
      }
    } finally {
      east.delete();
      west.delete();
    }
  }

  /** Until a site's gateways know what its peer can serve. */
  private static void awaitOffer(Api api, String services) {
    eventually(
        () ->
            assertThat(api.get("/v1/peers").json().at("/peers/0/services")).hasToString(services));
    api.settle();
  }

  private static String host(Cluster site) {
    return "rollcall-sites." + site.namespace + ".svc";
  }

  private static void install(Cluster site, Cluster other, Path certificates) {
    site.kubectl(
        "create",
        "secret",
        "generic",
        "site",
        "--from-file=" + certificates.resolve(site.namespace));
    Path values =
        Project.write(
            Project.folder("values").resolve("values.yaml"), VALUES.formatted(host(other)));
    site.helm("install", "rollcall", "helm/rollcall", "-f", values.toString());
  }

  private static Api serve(Cluster site, Backend backend, String node) {
    site.kubectl("rollout", "status", "deployments", "--timeout=5m");
    Api api =
        new Api(
            site.url("rollcall-registry"),
            "Authorization",
            "Bearer " + site.secret("rollcall-tokens", "admin"));
    eventually(() -> api.register("web", backend, "'host': '" + node + "'"));
    return api;
  }
}
