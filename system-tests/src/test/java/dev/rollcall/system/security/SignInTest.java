package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Project.unchecked;
import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.TokenFile;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.SslProvider;

/** ServiceAccount tokens, from a stand-in for the cluster. TeamsTest has a real one. */
class SignInTest {
  private static final KeyPair FIRST = newKey();
  private static final Map<String, KeyPair> published =
      new ConcurrentHashMap<>(Map.of("first", FIRST));

  private static DisposableServer cluster;
  @AutoClose private static final Etcd etcd = new Etcd();
  @AutoClose private static Server registry;

  private final Path tokenFile = Project.folder("token").resolve("token");

  @BeforeAll
  static void start() {
    Path account = Certificates.make("cluster");
    SslProvider.GenericSslContextSpec<?> tls =
        Http11SslContextSpec.forServer(
            account.resolve("tls.crt").toFile(), account.resolve("tls.key").toFile());
    cluster =
        HttpServer.create()
            .host("127.0.0.1")
            .secure(spec -> spec.sslContext(tls))
            .route(
                routes ->
                    routes.get(
                        "/openid/v1/jwks",
                        (request, response) ->
                            request.requestHeaders().contains("Authorization", "Bearer own", false)
                                ? response.sendString(Mono.just(keys()))
                                : response.status(403).send()))
            .bindNow();
    Map.of(
            "ca.crt",
            Project.read(account.resolve("tls.crt")),
            "token",
            "own",
            "namespace",
            "platform")
        .forEach((name, text) -> Project.write(account.resolve(name), text));
    registry =
        Server.registry(
                etcd.url(),
                new TokenFile().option(),
                "--rollcall.security.cluster-url=https://127.0.0.1:" + cluster.port(),
                "--rollcall.security.service-account-folder=" + account,
                "--rollcall.teams[0].namespace=team-a",
                "--rollcall.teams[0].services=web,web-*")
            .awaitReady();
    eventually(() -> as(token("team-a")).get("/v1/services").expect(200));
  }

  @AfterAll
  static void stop() {
    cluster.disposeNow();
  }

  @Test
  void aTeamReadsEverythingAndWritesOnlyItsServices() {
    Api team = as(token("team-a"));

    team.register("Web-Shop", "a", 80);
    as(token("platform")).register("pay", "a", 80);

    assertThat(team.ids("pay")).containsExactly("a");
    assertThat(team.delete(Api.path("pay", "a")).expect(403).body())
        .contains("team-a may not use the service pay");
    Eureka eureka = new Eureka(registry.url(), "Authorization", "Bearer " + token("team-a"));
    eureka.register(Eureka.instance("WEB-OLD", "a", 80)).expect(204);
    eureka
        .register(Eureka.instance("WEB-OLD", "a", 80).put("vipAddress", "web-old,pay"))
        .expect(403);
    as(token("platform")).get("/actuator/env").expect(403);
  }

  @Test
  void aRefusedTokenIsToldWhyAndLogged() {
    Map.of(
            token("stranger"),
            "stranger is not in the operator's list",
            token("first", FIRST, "team-a", "kubernetes", 600),
            "project one with the audience rollcall",
            token("first", FIRST, "team-a", "rollcall", -600),
            "has expired",
            token("first", newKey(), "team-a", "rollcall", 600),
            "is not signed by",
            encode("{\"alg\":\"none\"}") + token("team-a").replaceFirst("[^.]*", ""),
            "is not signed by")
        .forEach(
            (token, cause) -> {
              Http.Reply reply = as(token).get("/v1/services");
              assertThat(reply.status()).isIn(401, 403);
              assertThat(reply.body()).contains(cause);
              assertThat(registry.process().log()).contains(cause).doesNotContain(token);
            });
  }

  @Test
  void aNewKeyIsLearned() {
    KeyPair second = newKey();
    published.put("second", second);

    eventually(
        () ->
            as(token("second", second, "team-a", "rollcall", 600)).get("/v1/services").expect(200));
  }

  @Test
  void theStarterStaysUnreadyAndSaysWhyUntilItsTokenIsGood() {
    Project.write(tokenFile, token("stranger"));
    try (Server application =
        Server.start(
            "examples/policy-service",
            "--rollcall.url=" + registry.url(),
            "--rollcall.token-file=" + tokenFile,
            "--rollcall.instance.service=web",
            "--logging.level.org.springframework.boot.availability=debug")) {
      eventually(
          () ->
              assertThat(application.process().log())
                  .contains("stranger is not in the operator's list"));
      throughout(
          ofSeconds(2),
          () -> assertThat(application.process().log()).doesNotContain("ACCEPTING_TRAFFIC"));

      Project.write(tokenFile, token("team-a"));

      eventually(() -> assertThat(application.process().log()).contains("ACCEPTING_TRAFFIC"));
      eventually(() -> assertThat(as(token("team-a")).ids("web")).hasSize(1));
    }
  }

  @Test
  void theStarterWaitsForARegistryThatIsDownOnlyIfAskedTo() {
    String nowhere = "--rollcall.url=http://127.0.0.1:" + Project.freePort();
    String logged = "--logging.level.org.springframework.boot.availability=debug";
    try (Server usual = Server.start("examples/policy-service", nowhere, logged);
        Server strict =
            Server.start(
                "examples/policy-service",
                nowhere,
                logged,
                "--rollcall.instance.ready-after-registration=true")) {
      eventually(() -> assertThat(usual.process().log()).contains("ACCEPTING_TRAFFIC"));
      eventually(() -> assertThat(strict.process().log()).contains("Cannot keep"));
      throughout(
          ofSeconds(1),
          () -> assertThat(strict.process().log()).doesNotContain("ACCEPTING_TRAFFIC"));
    }
  }

  @Test
  void rollcallRunReadsItsTokenAgainAndSaysWhyOneIsRefused() {
    Project.write(tokenFile, token("stranger"));
    try (Child run =
        new Child(
            "rollcall-run",
            Map.of(
                "ROLLCALL_URL",
                registry.url(),
                "ROLLCALL_TOKEN_FILE",
                tokenFile.toString(),
                "SERVICE",
                "web-shell",
                "HOST",
                "127.0.0.1",
                "PORT",
                "1"),
            List.of(Project.ROOT.resolve("scripts/rollcall-run").toString(), "sleep", "600"))) {
      eventually(() -> assertThat(run.log()).contains("stranger is not in the operator's list"));

      Project.write(tokenFile, token("team-a") + "\r\n");

      eventually(() -> assertThat(as(token("team-a")).ids("web-shell", "status=any")).hasSize(1));
    }
  }

  private static Api as(String token) {
    return new Api(registry.url(), "Authorization", "Bearer " + token);
  }

  private static String token(String namespace) {
    return token("first", FIRST, namespace, "rollcall", 600);
  }

  private static String token(
      String keyId, KeyPair key, String namespace, String audience, int secondsLeft) {
    String content =
        encode(Http.JSON.writeValueAsString(Map.of("alg", "RS256", "kid", keyId)))
            + "."
            + encode(
                Http.JSON.writeValueAsString(
                    Map.of(
                        "sub",
                        "system:serviceaccount:" + namespace + ":default",
                        "aud",
                        List.of(audience),
                        "exp",
                        Instant.now().getEpochSecond() + secondsLeft)));
    return unchecked(
        () -> {
          Signature signature = Signature.getInstance("SHA256withRSA");
          signature.initSign(key.getPrivate());
          signature.update(content.getBytes(UTF_8));
          return content + "." + encode(signature.sign());
        });
  }

  private static String keys() {
    return Http.JSON.writeValueAsString(
        Map.of(
            "keys",
            published.entrySet().stream()
                .map(
                    each ->
                        Map.of(
                            "kty",
                            "RSA",
                            "kid",
                            each.getKey(),
                            "e",
                            "AQAB",
                            "n",
                            encode(
                                ((RSAPublicKey) each.getValue().getPublic())
                                    .getModulus()
                                    .toByteArray())))
                .toList()));
  }

  private static KeyPair newKey() {
    return unchecked(() -> KeyPairGenerator.getInstance("RSA").generateKeyPair());
  }

  private static String encode(String text) {
    return encode(text.getBytes(UTF_8));
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
