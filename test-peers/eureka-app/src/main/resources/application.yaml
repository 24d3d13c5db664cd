spring:
  main.banner-mode: "off"
  cloud.gateway.server.webflux.enabled: false
eureka:
  instance:
    hostname: localhost
    ip-address: 127.0.0.1
    instance-id: localhost:${spring.application.name}:${server.port}
    lease-renewal-interval-in-seconds: 10
    lease-expiration-duration-in-seconds: 30
  client.registry-fetch-interval-seconds: 2
---
spring:
  config.activate.on-profile: gateway
  application.name: api-gateway
  cloud:
    loadbalancer.cache.enabled: false
    gateway.server.webflux:
      enabled: true
      routes:
        - {id: auth, uri: "lb://client-service", predicates: ["Path=/auth/**"]}
        - {id: sms, uri: "lb://sms-router-service", predicates: ["Path=/api/sms/**"]}
# Tests read from this whether a delta matched its hash.
logging.level.com.netflix.discovery.DiscoveryClient: debug
