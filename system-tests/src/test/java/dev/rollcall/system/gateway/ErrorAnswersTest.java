package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Project.unchecked;
import static dev.rollcall.system.rig.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The gateway's own errors, and the id on every answer. */
class ErrorAnswersTest {
  private final Stack stack = Stack.shared();
  private final Gateway gateway = stack.gateway;

  @AutoClose private final Backend one = new Backend("one");

  @Test
  void eachErrorIsProblemDetailsWithItsCauseAndTheRequestsId() {
    one.freeze();
    stack.api.register("erring", one);
    stack.declare("vacant", "{service: vacant}");
    stack.enforce("erring", "{service: erring, timeout: 100ms, maxBodySize: 10}");

    Map.of(
            "404 no-route", "GET /unheard-of HTTP/1.0\n",
            "503 no-instance", "GET /vacant HTTP/1.0\n",
            "504 timeout", "GET /erring HTTP/1.0\n",
            "413 body-too-large", "PUT /erring HTTP/1.0\nContent-Length: 11\n",
            "400 bad-request", "GET /%zz HTTP/1.0\n",
            "414 bad-request", "GET /" + "a".repeat(50_000) + " HTTP/1.0\n",
            "405 bad-request", "TRACE /erring HTTP/1.0\n")
        .forEach(
            (expected, request) -> {
              String answer = new Wire("127.0.0.1", gateway.url()).send(request + "\n").rest();
              JsonNode problem = Http.JSON.readTree(answer.substring(answer.indexOf("\r\n\r\n")));
              assertThat(problem.path("status") + " " + problem.path("cause").asString())
                  .isEqualTo(expected);
              assertThat(problem.path("title").asString()).isNotEmpty();
              assertThat(answer)
                  .startsWith("HTTP/1.1 " + problem.path("status"))
                  .contains(
                      "application/problem+json",
                      "X-Request-Id: " + problem.path("requestId").asString() + "\r\n");
            });
  }

  @Test
  void aCallersIdStaysText() {
    stack.api.register("nowhere", "a", Project.freePort());
    stack.api.settle();

    for (String path : List.of("/unheard-of", "/nowhere")) {
      assertThat(
              gateway
                  .get(path, "X-Request-Id", "order 7: $uri")
                  .json()
                  .path("requestId")
                  .asString())
          .isEqualTo("order 7: $uri");
      Http.Reply odd = gateway.get(path, "X-Request-Id", "\",\"status\":\"200\\");
      assertThat(odd.json().path("status").asInt()).isEqualTo(odd.status());
      assertThat(odd.header("X-Request-Id")).isEqualTo("\",\"status\":\"200\\");
    }
  }

  @Test
  void anInstancesAnswerKeepsItsBodyAndHasOneId() {
    stack.api.register("identified", one);
    stack.api.settle();
    one.answerWith(502);

    Http.Reply reply = gateway.get("/identified/").expect(502);

    assertThat(reply.headers().allValues("X-Request-Id"))
        .containsExactly(reply.json().path("x-request-id").asString());
    assertThat(
            gateway
                .get("/identified/header", "Answer-With", "X-Request-Id: own")
                .headers()
                .allValues("X-Request-Id"))
        .containsExactly("own");
  }

  @Test
  void anOperatorsErrorPageAndHeadersComeFirst() {
    Path folder = Project.folder("pages");
    Project.write(
        folder.resolve("http/pages.conf"), "error_page 502 @sorry; add_header Mark http always;");
    Project.write(folder.resolve("server/pages.conf"), "location @sorry { return 502 sorry; }");
    stack.api.register("apologetic", "a", Project.freePort());

    try (Gateway own =
        new Gateway(stack.upstreams, Map.of("GATEWAY_EXTRA_DIR", folder.toString()))
            .caughtUpWith(stack)) {
      Http.Reply reply = own.get("/apologetic/").expect(502);

      assertThat(reply.body()).isEqualTo("sorry");
      assertThat(reply.headers().allValues("Mark")).containsExactly("http");
      assertThat(reply.header("X-Request-Id")).hasSize(32);
    }
  }

  @Test
  void triesCountThoughAnOperatorsErrorPageLeadsToAnotherRoute() {
    Path folder = Project.folder("pages");
    Project.write(folder.resolve("server/pages.conf"), "error_page 502 /sorry-page;");
    stack.api.register("excused", "a", Project.freePort());
    stack.api.register("sorry", one);
    stack.enforce("sorry", "{service: sorry, paths: [/sorry-page]}");

    try (Gateway own =
        new Gateway(stack.upstreams, Map.of("GATEWAY_EXTRA_DIR", folder.toString()))
            .caughtUpWith(stack)) {
      assertThat(own.get("/excused/").expect(502).body()).contains("/sorry-page");
    }

    eventually(
        () ->
            assertThat(stack.api.traffic("excused").path("failures").toString())
                .contains("connection refused"));
  }

  /** nginx gives up on an instance as soon as a write to it fails, with its answer unread. */
  @Test
  void anEarlyAnswerToALargeBodyArrivesIfTheInstanceReadsOnAndIsElseA502ThatSaysSo()
      throws IOException {
    for (boolean readsOn : List.of(true, false)) {
      try (ServerSocket instance = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        stack.api.register("curt", "a", instance.getLocalPort());
        stack.api.settle();
        var unused =
            CompletableFuture.runAsync(() -> unchecked(() -> refuse(instance.accept(), readsOn)));

        Http.Reply reply = gateway.send("POST", "/curt/", "x".repeat(4 << 20));

        if (readsOn || reply.status() != 502) {
          reply.expect(401);
        } else {
          assertThat(reply.json().path("cause").asString()).isEqualTo("connection-closed");
        }
      }
    }
  }

  private static long refuse(Socket accepted, boolean readsOn) throws IOException {
    try (accepted) {
      accepted.getInputStream().skipNBytes(1);
      accepted
          .getOutputStream()
          .write(
              "HTTP/1.1 401 No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
      return readsOn ? accepted.getInputStream().transferTo(OutputStream.nullOutputStream()) : 0;
    }
  }
}
