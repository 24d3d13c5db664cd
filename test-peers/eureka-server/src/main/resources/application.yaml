spring.main.banner-mode: "off"
management.endpoint.health.probes.enabled: true
eureka:
  instance.hostname: localhost
  client:
    register-with-eureka: false
    fetch-registry: false
    # Its own URL, so that it has no peer to replicate to.
    service-url.defaultZone: http://localhost:${server.port}/eureka/
