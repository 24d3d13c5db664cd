package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.SslProvider;

/** The gateway verifies https instances. Each certificate is its own authority. */
class InstanceTlsTest {
  private static final String HTTPS = "'scheme': 'https'";
  private static final Path PAY = Certificates.make("pay.test");
  private static final Path OTHER = Certificates.make("other.test");
  private static final Path UNTRUSTED = Certificates.make("late.test");
  private static final Path AUTHORITIES = trust(Project.folder("ca").resolve("ca.crt"), PAY, OTHER);

  @AutoClose
  private static final Stack stack =
      new Stack(
          List.of(new Etcd()),
          Map.of(
              "GATEWAY_CA_FILE",
              AUTHORITIES.toString(),
              "GATEWAY_TLS_DIR",
              PAY.toString(),
              "GATEWAY_TLS_LISTEN",
              "127.0.0.1:" + Project.freePort()));

  private final Api api = stack.api;
  private final Gateway gateway = stack.gateway;
  private final CommandLine rollcall = new CommandLine(stack, "");

  @Test
  void eachInstanceIsVerifiedForItsOwnNameAndOneThatFailsCostsNoRequest() {
    try (Backend named = serving("named", PAY);
        Backend given = serving("given", OTHER);
        Backend impostor = serving("impostor", OTHER);
        Backend bare = serving("bare", PAY)) {
      api.register("pay", named, HTTPS, "'host': 'pay.test'");
      api.register("pay", impostor, HTTPS, "'host': 'pay.test'");
      api.register("pay", bare, HTTPS);
      api.register("pay", given, HTTPS, "'tls_name': ' Other.Test.'");
      api.settle();

      try (Load load = gateway.load("/pay/")) {
        assertThat(gateway.servedBy("/pay/")).containsOnly("named", "given");
        load.assertNoFailure();
      }
      assertThat(List.of(impostor, bare)).allMatch(each -> each.requests() == 0);
      assertThat(api.ids("pay")).containsExactly("bare", "given", "impostor", "named");
      eventually(
          () ->
              assertThat(rollcall.expect(0, "why pay impostor"))
                  .contains("gets no request", "does not match \"pay.test\"", "tlsName"));
      assertThat(rollcall.expect(0, "why pay bare"))
          .contains("gets no request", "an address and no name", "tlsName", "verifyTls: false");
      assertThat(rollcall.expect(0, "why pay given")).startsWith("pay/given is routable.");
    }
  }

  @Test
  void aSelfSignedInstanceGetsNoRequestUntilItsCertificateIsInTheFile() {
    try (Backend late = serving("late", UNTRUSTED)) {
      api.register("late", late, HTTPS, "'tlsName': 'late.test'");
      api.settle();

      gateway.fresh("/late/").expect(502);
      eventually(
          () ->
              assertThat(rollcall.expect(0, "why late late"))
                  .contains("self-signed certificate", "GATEWAY_CA_FILE"));

      trust(AUTHORITIES, PAY, OTHER, UNTRUSTED);
      eventually(() -> gateway.fresh("/late/").expect(200));

      Project.write(AUTHORITIES, "nonsense");
      eventually(() -> assertThat(gateway.status().path("leftOut").asInt()).isOne());
      gateway.fresh("/late/").expect(200);
    }
  }

  @Test
  void aServicesDefaultsTurnItOffOnEveryWayInAndForNoOtherService() {
    try (Backend loose = serving("loose", PAY)) {
      api.register("loose", loose, HTTPS, "'host': 'localhost'");
      api.register("strict", loose, HTTPS, "'host': 'localhost'");
      stack.declare("way", "{service: loose, paths: [/way]}");
      stack.declare("strict", "{service: strict, paths: [/own]}");
      stack.declare("loose", "{service: loose, verifyTls: 'False'}");

      eventually(() -> gateway.fresh("/way").expect(200));
      gateway.fresh("/loose/").expect(200);
      gateway.fresh("/strict/").expect(502);
      gateway.fresh("/own").expect(502);
    }
  }

  @Test
  void aGrpcInstanceIsVerifiedToo() {
    assumeFalse(gateway.process().log().contains("lacks 'http2 on'"), "this nginx lacks HTTP/2");
    SslProvider.GenericSslContextSpec<?> tls =
        Http2SslContextSpec.forServer(
            PAY.resolve("tls.crt").toFile(), PAY.resolve("tls.key").toFile());
    try (Backend grpc =
        new Backend(
            "grpc",
            HttpServer.create()
                .host("127.0.0.1")
                .protocol(HttpProtocol.H2)
                .secure(spec -> spec.sslContext(tls)))) {
      api.register("right", grpc, HTTPS, "'protocol': 'grpc', 'host': 'pay.test'");
      api.register("wrong", grpc, HTTPS, "'protocol': 'grpc', 'host': 'localhost'");
      api.settle();

      gateway.fresh("/wrong/");
      assertThat(grpc.requests()).isZero();
      assertThat(gateway.fresh("/right/", "X_Forwarded_Host", "forged", "a.b", "forged").body())
          .contains("\"instance\":\"grpc\"")
          .doesNotContain("forged");
    }
  }

  private static Path trust(Path file, Path... pairs) {
    return Project.write(
        file,
        Stream.of(pairs).map(pair -> Project.read(pair.resolve("tls.crt"))).collect(joining()));
  }

  private static Backend serving(String id, Path pair) {
    SslProvider.GenericSslContextSpec<?> tls =
        Http11SslContextSpec.forServer(
            pair.resolve("tls.crt").toFile(), pair.resolve("tls.key").toFile());
    return new Backend(
        id, HttpServer.create().host("127.0.0.1").secure(spec -> spec.sslContext(tls)));
  }
}
