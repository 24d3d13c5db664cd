package dev.rollcall.system.registry;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RegistrationTest {
  private final Api api = Stack.shared().api;

  @Test
  void createsThenOverwritesThenRemovesIdempotently() {
    String path = Api.path("life", "a");
    JsonNode created =
        api.put(path, "{\"host\": \"127.0.0.1\", \"port\": 8080}").expect(201).json();
    assertThat(created.toString())
        .contains("\"ttlSeconds\":10", "\"status\":\"UP\"", "\"weight\":1", "\"routable\":true");

    api.put(path, ((ObjectNode) created).put("port", 9090).toString()).expect(200);
    assertThat(api.lookup("life").at("/instances/0/port").asInt()).isEqualTo(9090);
    api.heartbeat("life", "a").expect(204);

    api.delete(path).expect(204);
    api.delete(path).expect(204);
    assertThat(api.ids("life")).isEmpty();
    api.heartbeat("life", "a").expect(404);
    api.get(path).expect(404);
  }

  @Test
  void takesThePlainMeaningOfUntidyInput() {
    JsonNode stored =
        api.put(
                Api.path("UNTIDY", "a"),
                """
                {"Host": " pay.test ", "port": " 8080", "status": "up", "scheme": "HTTP", "ttl_seconds": 60.0,\r
                 "version": 1.10, "zone": null, "metadata": {"shard": 7, "blank": ""}}
                """)
            .expect(201)
            .json();

    assertThat(stored.toString())
        .contains(
            "\"host\":\"pay.test\"",
            "\"address\":\"127.0.0.1\"",
            "\"port\":8080",
            "\"ttlSeconds\":60",
            "\"version\":\"1.10\"");
    assertThat(api.lookup("untidy").at("/instances/0/metadata").toString())
        .isEqualTo("{\"blank\":\"\",\"shard\":\"7\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a;b     | {'host': '127.0.0.1', 'port': 80}                        | service
          a%7Db   | {'host': '127.0.0.1', 'port': 80}                        | service
          a$b     | {'host': '127.0.0.1', 'port': 80}                        | service
          a%0Ab   | {'host': '127.0.0.1', 'port': 80}                        | service
          refused | {'host': 'a;b', 'port': 80}                              | host
          refused | {'host': 'a}$b', 'port': 80}                             | host
          refused | {'host': 'a\\nb', 'port': 80}                            | host
          refused | {'host': 'http://127.0.0.1', 'port': 80}                 | host
          refused | {'host': 'fe80::1%eth0', 'port': 80}                     | host
          refused | {'host': 'pay-7d9f.invalid', 'port': 80}                 | host
          refused | {'port': 80}                                             | host
          refused | {'host': '127.0.0.1', 'port': 0}                         | port
          refused | {'host': '127.0.0.1', 'port': 80.5}                      | port
          refused | {'host': '127.0.0.1', 'port': 80, 'wieght': 2}           | wieght
          refused | {'host': '127.0.0.1', 'port': 80, 'Port': 81}            | Port
          refused | {'host': '127.0.0.1', 'port': 80, 'status': 'fine'}      | status
          refused | {'host': '127.0.0.1', 'port': 80, 'ttlSeconds': 1}       | ttlSeconds
          refused | {'host': '127.0.0.1', 'port': 80, 'metadata': {'a': []}} | metadata.a
          refused | {'host': '127.0.0.1', 'port': 80, 'healthCheck': {}}     | healthCheck.path
          refused | {'host':                                                 | body
          """)
  void refusesBadInputAndNamesTheField(String service, String body, String field) {
    Http.Reply reply = api.put(Api.path(service, "bad"), body.replace('\'', '"')).expect(400);

    assertThat(reply.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(reply.json().path("field").asString()).isEqualTo(field);
    assertThat(reply.json().path("detail").asString()).startsWith(field + " ");
    assertThat(api.ids(service, "status=any")).isEmpty();
  }

  @Test
  void keepsSimilarNamesApartButIgnoresLetterCase() {
    List.of("a-b", "a_b", "a.b", "PAY", "pay")
        .forEach(name -> api.register(name, "in-" + name, 80));

    assertThat(api.ids("a-b")).containsExactly("in-a-b");
    assertThat(api.ids("a_b")).containsExactly("in-a_b");
    assertThat(api.ids("a.b")).containsExactly("in-a.b");
    assertThat(api.ids("Pay")).containsExactly("in-PAY", "in-pay");
  }

  @Test
  void keepsAnIdExactlyAsItWasSent() {
    api.register("odd-ids", "a%2Fb;c%20d+%C3%A9%25", 80);

    assertThat(api.ids("odd-ids")).containsExactly("a/b;c d+é%");
  }

  @Test
  void anOverrideOutlastsRegistrationAndANewTtlButNotTheLease() {
    String path = Api.path("overridden", "a");
    api.register("overridden", "a", 80);
    api.put(path + "/override", "{\"status\": \"out of service\"}").expect(200);
    api.heartbeat("overridden", "a").expect(204);

    JsonNode again = api.register("overridden", "a", 81, "'ttlSeconds': 2").json();
    assertThat(again.toString())
        .contains(
            "\"status\":\"UP\"",
            "\"override\":\"OUT_OF_SERVICE\"",
            "\"routable\":false",
            "\"code\":\"OVERRIDE\"");

    eventually(() -> api.get(path).expect(404));
    api.put(path + "/override", "{\"status\": \"OUT_OF_SERVICE\"}").expect(404);
    assertThat(api.register("overridden", "a", 80).json().path("routable").asBoolean()).isTrue();
  }

  @Test
  void theWrongMethodIsNotMistakenForALostRegistration() {
    assertThat(
            api.send("POST", Api.path("any", "a") + "/heartbeat", "").expect(405).header("Allow"))
        .isEqualTo("PUT");
  }

  @Test
  void aNameLookupThatTimesOutIs503AndAEurekaClientFallsBackToItsAddress() throws IOException {
    Path hosts =
        Project.write(Project.folder("slow-dns").resolve("hosts"), Project.read(Child.HOSTS));
    try (Server registry =
        Server.registry(Stack.shared().etcdUrls(), "-Djdk.net.hosts.file=" + hosts).awaitReady()) {
      // The JVM reads the file for each lookup, and reading a pipe blocks. No other test uses this
      // name, so the JVM has not cached it.
      Files.delete(hosts);
      Shell.run("mkfifo", hosts.toString());

      Http.Reply reply =
          registry
              .api()
              .put(Api.path("slow-dns", "native"), "{\"host\": \"slow.test\", \"port\": 80}");
      new Eureka(registry.url())
          .register(Eureka.instance("slow-dns", "a", 80).put("hostName", "slow.test"))
          .expect(204);

      assertThat(reply.expect(503).body()).contains("did not answer for slow.test");
      assertThat(reply.header("Retry-After")).isNotNull();
      assertThat(registry.api().lookup("slow-dns").findValuesAsString("address"))
          .containsExactly("127.0.0.1");
    }
  }

  @Test
  void twoReplicasAgreeAtOnce() {
    try (Server second = Server.registry(Stack.shared().etcdUrls()).awaitReady()) {
      for (int round = 0; round < 50; round++) {
        api.register("replicated", "a", 80).expect(201);
        second.api().heartbeat("replicated", "a").expect(204);
        api.delete(Api.path("replicated", "a")).expect(204);
        second
            .api()
            .put(Api.path("replicated", "a") + "/override", "{\"status\": \"DOWN\"}")
            .expect(404);
        second.api().heartbeat("replicated", "a").expect(404);
      }
      api.register("replicated", "b", 80);
      eventually(() -> assertThat(second.api().ids("replicated")).containsExactly("b"));
    }
  }
}
