package dev.rollcall.system.rig;

import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Eureka's protocol, at Rollcall or at a real Eureka server. */
public final class Eureka extends Http {
  public Eureka(String server, String... standingHeaders) {
    super(server + "/eureka", standingHeaders);
  }

  /** A real server, with its caches and self-preservation off. */
  public static Server server() {
    return Server.start(
        "test-peers/eureka-server",
        "--eureka.server.use-read-only-response-cache=false",
        "--eureka.server.response-cache-auto-expiration-in-seconds=0",
        "--eureka.server.enable-self-preservation=false");
  }

  /** An unmodified Spring Cloud service. */
  public static Server app(String name, String registries, String... options) {
    return Server.start(
        "test-peers/eureka-app",
        Stream.concat(
                Stream.of(
                    "--spring.application.name=" + name,
                    "--eureka.client.service-url.defaultZone=" + registries),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** An unmodified Spring Cloud Gateway. */
  public static Server gateway(String registries) {
    return app("api-gateway", registries, "--spring.profiles.active=gateway");
  }

  /** The least that a client sends. */
  public static ObjectNode instance(String app, String id, int port) {
    ObjectNode instance =
        JSON.createObjectNode()
            .put("instanceId", id)
            .put("app", app)
            .put("hostName", "localhost")
            .put("ipAddr", "127.0.0.1")
            .put("vipAddress", app.toLowerCase(Locale.ROOT));
    instance.putObject("port").put("$", port).put("@enabled", "true");
    instance
        .putObject("dataCenterInfo")
        .put("@class", "com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo")
        .put("name", "MyOwn");
    return instance;
  }

  public Reply register(ObjectNode instance) {
    return send(
        "POST",
        "/apps/" + instance.path("app").asString(),
        "{\"instance\":" + instance + "}",
        "Content-Type",
        "application/json");
  }

  public JsonNode json(String path) {
    return get(path, "Accept", "application/json").expect(200).json();
  }
}
