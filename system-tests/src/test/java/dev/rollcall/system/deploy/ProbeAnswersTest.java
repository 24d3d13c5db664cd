package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.upTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import io.netty.handler.ssl.SslHandler;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ssl.ExtendedSSLSession;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.SslProvider;
import reactor.netty.tcp.TcpServer;
import tools.jackson.databind.JsonNode;

/** A probe asks as the gateway would, and takes what the gateway would. */
class ProbeAnswersTest {
  private static final String CHECK =
      "'healthCheck': {'path': '/ready', 'intervalSeconds': 1, 'threshold': 1}";

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;

  @Test
  void itSendsTheInstancesNameAsHostAndBySni() {
    Path pair = Certificates.make("pay.test");
    Queue<String> names = new ConcurrentLinkedQueue<>();
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .secure(
                tls ->
                    tls.sslContext(
                        (SslProvider.GenericSslContextSpec<?>)
                            Http11SslContextSpec.forServer(
                                pair.resolve("tls.crt").toFile(),
                                pair.resolve("tls.key").toFile())))
            .handle(
                (request, response) -> {
                  request.withConnection(
                      connection ->
                          ((ExtendedSSLSession)
                                  connection
                                      .channel()
                                      .pipeline()
                                      .get(SslHandler.class)
                                      .engine()
                                      .getSession())
                              .getRequestedServerNames()
                              .forEach(name -> names.add(new String(name.getEncoded(), UTF_8))));
                  return response.status(request.hostName().equals("pay.test") ? 200 : 421).send();
                })
            .bindNow();
    try {
      api.register("by-name", "a", server.port(), "'host': 'pay.test', 'scheme': 'https'", CHECK);

      eventually(() -> assertThat(api.ids("by-name")).containsExactly("a"));
      assertThat(names).containsOnly("pay.test");
    } finally {
      server.disposeNow();
    }
  }

  @Test
  void anyAnswerPassesThatTheGatewayTakes() {
    String empty = "Content-Length: 0\r\n\r\n";
    Map<String, String> answers =
        Map.of(
            "large",
                "HTTP/1.1 200 OK\r\nContent-Security-Policy: "
                    + "a".repeat(12 * 1024)
                    + "\r\nContent-Length: 0\r\n\r\n",
            "old", "HTTP/1.0 200\r\n\r\nfine",
            "bare", "HTTP/1.1 200 OK\nContent-Length: 0\n\n",
            "odd", "HTTP/1.1 200 OK\r\nX(odd): \u0001\r\nContent-Length: 0\r\n\r\n",
            "hinted", "HTTP/1.1 103 Early Hints\r\n\r\n" + "HTTP/1.1 200 OK\r\n" + empty);
    List<DisposableServer> servers = new ArrayList<>();
    answers.forEach(
        (name, answer) -> {
          DisposableServer server =
              TcpServer.create()
                  .host("127.0.0.1")
                  .handle((in, out) -> out.sendString(in.receive().next().map(request -> answer)))
                  .bindNow();
          servers.add(server);
          api.register("answer-" + name, "a", server.port(), CHECK);
        });
    try {
      for (String name : answers.keySet()) {
        eventually(
            () ->
                assertThat(api.instance("answer-" + name, "a").path("health").asString())
                    .isNotEqualTo("PENDING"));
      }
      assertThat(answers.keySet())
          .allSatisfy(
              name ->
                  upTo(ofSeconds(10))
                      .untilAsserted(
                          () ->
                              assertThat(
                                      api.instance("answer-" + name, "a")
                                          .path("healthFailure")
                                          .toString())
                                  .isEmpty()));
      api.settle();
      answers
          .keySet()
          .forEach(
              name ->
                  assertThat(
                          new Wire("127.0.0.1", stack.gateway.url()).get("/answer-" + name + "/"))
                      .as(name)
                      .startsWith("HTTP/1.1 200"));
    } finally {
      servers.forEach(DisposableServer::disposeNow);
    }
  }

  @Test
  void aCheckCanGoToAManagementPortButNotToAReservedOne() {
    try (Backend management = new Backend("management")) {
      String check = "'healthCheck': {'path': '/ready', 'port': '%d'}";
      api.register("two-ports", "a", Project.freePort(), check.formatted(management.port()));

      eventually(() -> assertThat(api.ids("two-ports")).containsExactly("a"));
      assertThat(api.instance("two-ports", "a").at("/healthCheck/port").asInt())
          .isEqualTo(management.port());
      assertThat(
              api.put(
                      Api.path("two-ports", "b"),
                      ("{'host': '127.0.0.1', 'port': 80, "
                              + check.formatted(URI.create(stack.etcd.url()).getPort())
                              + "}")
                          .replace('\'', '"'))
                  .expect(400)
                  .body())
          .contains("etcd");
    }
  }

  @Test
  void theCauseOfAFailingCheckIsTheLatest() {
    try (Backend changing = new Backend("a")) {
      changing.answerHealthWith(0);
      api.register("changing", changing, CHECK);
      eventually(() -> assertThat(failure().path("cause").asString()).startsWith("no answer"));
      String since = failure().path("since").asString();

      changing.answerHealthWith(503);

      eventually(() -> assertThat(failure().path("cause").asString()).isEqualTo("status 503"));
      assertThat(failure().path("since").asString()).isEqualTo(since);
    }
  }

  private JsonNode failure() {
    return api.instance("changing", "a").path("healthFailure");
  }
}
