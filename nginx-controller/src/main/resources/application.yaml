server:
  port: 8762
spring:
  application.name: nginx-controller
  main.banner-mode: "off"
  lifecycle.timeout-per-shutdown-phase: 15s
management:
  endpoints.web.exposure.include: health, prometheus
  endpoint.health:
    probes.enabled: true
    group.liveness.include: livenessState, loops
    group.readiness.include: readinessState, catalog
  health.diskspace.enabled: false
  # Timing each request would cost more than serving most of them.
  observations.enable.http: false
logging.level:
  # jetcd logs each failed try; the mirror logs each outage once.
  io.etcd.jetcd: "off"
  # It warns, with a stack trace, whenever a watch is closed.
  io.fabric8.kubernetes.client.jdkhttp.JdkWebSocketImpl: error
  # It warns that ServiceRoute is v1alpha1, which no operator can mend.
  io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils: "off"
