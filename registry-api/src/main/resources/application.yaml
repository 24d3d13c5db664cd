server:
  port: 8761
spring:
  application.name: registry-api
  main.banner-mode: "off"
  # Browsers ask again, so that an upgrade never mixes old and new scripts.
  web.resources.cache.cachecontrol.no-cache: true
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
