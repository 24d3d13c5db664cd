package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class AccessControlTest {
  private static final String ADMIN = "admin-" + UUID.randomUUID();
  private static final String READ = "read-" + UUID.randomUUID();
  private static final String PAY = "pay-" + UUID.randomUUID();
  private static final String OTHER = "other-" + UUID.randomUUID();
  private static final String TOKENS =
      "# rotated yearly\r\nADMIN = %s\r\nread=%s\r\nwrite.Pay, bill=%s\r\nwrite.other=%s\r\n"
          .formatted(ADMIN, READ, PAY, OTHER);
  private static final Path FILE =
      Project.write(Project.folder("tokens").resolve("tokens"), TOKENS);

  @AutoClose private static Etcd etcd;
  @AutoClose private static Server registry;

  @BeforeAll
  static void start() {
    etcd = new Etcd();
    registry = Server.registry(etcd.url(), "--rollcall.security.tokens=" + FILE).awaitReady();
    etcd.put(
        "/rollcall/v1/canaries/pay",
        """
        {"installation": "", "route": "pay", "verdicts": [], "reason": "", "sinceMillis": 0}
        """);
    as(PAY).register("pay", "secret-id", 80);
    as(PAY).maintain("patch", "'service': 'pay', 'zone': 'empty'").expect(201);
  }

  @AfterAll
  static void noTokenWasLogged() {
    assertThat(registry.process().log()).doesNotContain(ADMIN, READ, PAY, OTHER);
  }

  static Stream<String> everyRoute() {
    JsonNode document = Project.yaml(registry.api().get("/v1/openapi.yaml").body());
    Stream<String> nativeRoutes =
        document
            .path("paths")
            .propertyStream()
            .flatMap(
                path ->
                    path.getValue().propertyNames().stream()
                        .filter(name -> !name.equals("parameters"))
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()));
    String instance = "/apps/{service}/{id}";
    Stream<String> eurekaRoutes =
        Stream.of(
                "GET /apps",
                "GET /apps/",
                "GET /apps/delta",
                "GET /apps/{service}",
                "GET " + instance,
                "GET /instances/{id}",
                "GET /vips/{service}",
                "GET /svips/{service}",
                "POST /apps/{service}",
                "PUT " + instance,
                "DELETE " + instance,
                "PUT " + instance + "/status?value=DOWN",
                "DELETE " + instance + "/status",
                "PUT " + instance + "/metadata?a=b")
            .flatMap(
                route ->
                    Stream.of(route.replace(" ", " /eureka"), route.replace(" ", " /eureka/v2")));
    return Stream.concat(nativeRoutes, eurekaRoutes)
        .map(
            route ->
                route
                    .replace("{service}", "PAY")
                    .replace("{id}", "secret-id")
                    .replace("{name}", "patch"));
  }

  @ParameterizedTest
  @MethodSource("everyRoute")
  void noRouteServesACallerWithoutTheRight(String route) {
    String method = route.substring(0, route.indexOf(' '));
    String path = route.substring(route.indexOf(' ') + 1);
    String before = as(ADMIN).lookup("pay").toString();

    for (Api stranger :
        List.of(registry.api(), as("wrong-" + UUID.randomUUID()), basic("user:wrong"))) {
      assertThat(stranger.send(method, path, "{}").expect(401).body()).doesNotContain("secret-id");
    }
    if (!method.equals("GET")) {
      // For maintenance, the body names the service.
      String body = "{\"service\": \"pay\"}";
      as(READ).send(method, path, body).expect(403);
      basic("user:" + OTHER).send(method, path, body).expect(403);
    } else if (!path.equals("/v1/watch")) {
      basic("user:" + OTHER).get(path).expect(200);
    }
    assertThat(as(ADMIN).lookup("pay").toString()).isEqualTo(before);
  }

  @Test
  void aTokenCannotNameItsOwnServiceInThePathAndAnotherElsewhere() {
    as(OTHER)
        .send(
            "POST",
            "/eureka/apps/OTHER",
            "{\"instance\":" + Eureka.instance("pay", "intruder", 80) + "}")
        .expect(400);
    as(OTHER).delete("/v1/services/other%2F..%2Fpay/instances/secret-id").expect(403);
    as(OTHER).delete("/v1/services/other;pay/instances/secret-id").expect(403);

    assertThat(as(READ).ids("pay")).containsExactly("secret-id");
  }

  @Test
  void theJavaClientAndAnUnmodifiedEurekaClientSendTokens() {
    try (Rollcall client =
            Rollcall.builder()
                .url(registry.url())
                .token(OTHER)
                .drainTimeout(Duration.ZERO)
                .build();
        Server spring =
            Eureka.app(
                "bill", registry.url().replace("://", "://eureka:" + PAY + "@") + "/eureka/")) {
      client.register(InstanceSpec.builder("other", "127.0.0.1", 80).build());

      eventually(() -> assertThat(client.instances("other")).hasSize(1));
      eventually(
          () ->
              assertThat(client.instances("bill"))
                  .extracting(each -> each.uri().getPort())
                  .containsExactly(spring.port()));
    }
  }

  @Test
  void tokensRotateWithAnOverlapAndABrokenFileChangesNothing() {
    String next = "next-" + UUID.randomUUID();
    Project.write(FILE, TOKENS + "read=" + next);
    eventually(() -> as(next).get("/v1/services").expect(200));
    as(READ).get("/v1/services").expect(200);

    Project.write(FILE, TOKENS + next);
    eventually(
        () ->
            assertThat(registry.process().log())
                .contains("tokens line 6: the scope must be")
                .doesNotContain(next));
    as(next).get("/v1/services").expect(200);

    Project.write(FILE, TOKENS);
    eventually(() -> as(next).get("/v1/services").expect(401));
  }

  @Test
  void aTokenClaimsOnlyItsOwnServicesVipAddresses() {
    Eureka eureka = new Eureka(registry.url(), "Authorization", "Bearer " + PAY);

    for (String field : List.of("vipAddress", "secureVipAddress")) {
      eureka.register(Eureka.instance("pay", "vip", 80).put(field, "pay,Other")).expect(403);
    }
    eureka.register(Eureka.instance("pay", "vip", 80).put("vipAddress", "PAY, bill")).expect(204);
    eureka.delete("/apps/pay/vip").expect(200);

    assertThat(registry.process().log()).contains("the VIP address Other", "write.other");
  }

  @Test
  void aWatchEndsWithItsTokenAndNoOther() {
    String passing = "passing-" + UUID.randomUUID();
    Project.write(FILE, TOKENS + "read=" + passing);
    eventually(() -> as(passing).get("/v1/services").expect(200));
    CompletableFuture<?> ending = as(passing).stream("/v1/watch").then().toFuture();
    CompletableFuture<?> staying = as(READ).stream("/v1/watch").then().toFuture();

    Project.write(FILE, TOKENS);

    figure("token removed to watch ended", eventually(() -> assertThat(ending).isDone()));
    throughout(ofSeconds(2), () -> assertThat(staying).isNotDone());
    staying.cancel(true);
  }

  @Test
  void noTokenCanRegisterRollcallsOwnEtcd() {
    List<String> urls =
        Http.JSON
            .readTree(etcd.ctl("member", "list", "-w", "json"))
            .at("/members/0")
            .valueStream()
            .flatMap(JsonNode::valueStream)
            .map(JsonNode::asString)
            .toList();

    assertThat(urls).as("its client and peer URLs").hasSize(2);
    // The registry learns the peer URL from etcd, a moment after it has reached it.
    eventually(() -> registerStore("127.0.0.1", URI.create(urls.get(0)).getPort()).expect(400));
    as(ADMIN).delete(Api.path("store", "a"));
    for (String url : urls) {
      int port = URI.create(url).getPort();
      for (String host : List.of("127.0.0.1", "localhost", "127.0.0.2")) {
        assertThat(registerStore(host, port).expect(400).body()).contains("Rollcall's own etcd");
      }
      new Eureka(registry.url(), "Authorization", "Bearer " + PAY)
          .register(Eureka.instance("pay", "store", port))
          .expect(400);
    }
  }

  @Test
  void anInstanceThatWasRegisteredAtEtcdsPortEarlierLosesItsAddress() {
    as(OTHER).register("other", "earlier", 81);
    etcd.edit("other", "earlier", record -> record.put("port", URI.create(etcd.url()).getPort()));

    eventually(
        () ->
            assertThat(
                    as(READ)
                        .get(Api.path("other", "earlier"))
                        .json()
                        .at("/reasons/0/code")
                        .asString())
                .isEqualTo("ADDRESS"));
    as(OTHER).delete(Api.path("other", "earlier"));
  }

  @Test
  void aStrangerGetsHealthAndMetricsWhichNameNoInstance() {
    for (String path : List.of("/", "/actuator/health", "/actuator/prometheus")) {
      assertThat(registry.api().get(path).expect(200).body()).doesNotContain("secret-id");
    }
  }

  private static Http.Reply registerStore(String host, int port) {
    return as(ADMIN)
        .put(Api.path("store", "a"), "{\"host\": \"%s\", \"port\": %d}".formatted(host, port));
  }

  private static Api as(String token) {
    return new Api(registry.url(), "Authorization", "Bearer " + token);
  }

  private static Api basic(String credentials) {
    return new Api(
        registry.url(),
        "Authorization",
        "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
  }
}
