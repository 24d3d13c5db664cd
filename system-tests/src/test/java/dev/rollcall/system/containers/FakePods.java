package dev.rollcall.system.containers;

import dev.rollcall.system.rig.Http;

/** Labelled pods that are ready in the API server, though no node runs them. */
record FakePods(Cluster cluster) {
  /** As large as a real application's pod. */
  private static final String POD =
      """
      {"metadata": {"name": "%s", "labels": {"rollcall.dev/service": "%s"}, "annotations": {"padding": "%s"}},
       "spec": {"schedulerName": "none", "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
         "containers": [{"name": "a", "image": "none", "ports": [{"containerPort": 8080}],
           "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}}
      """;

  void add(String name, String service, String address) {
    Http server = cluster.apiServer();
    String pods = "/api/v1/namespaces/" + cluster.namespace + "/pods";
    server
        .send(
            "POST",
            pods,
            POD.formatted(name, service, "x".repeat(8000)),
            "Content-Type",
            "application/json")
        .expect(201);
    server
        .send(
            "PATCH",
            pods + "/" + name + "/status",
            """
            {"status": {"podIP": "%s", "conditions": [{"type": "Ready", "status": "True"}]}}
            """
                .formatted(address),
            "Content-Type",
            "application/strategic-merge-patch+json")
        .expect(200);
  }
}
