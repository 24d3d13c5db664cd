package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import tools.jackson.dataformat.xml.XmlMapper;

/** Bad and excessive input, against a registry with a 128 MB heap. */
class LimitsTest {
  private static final String NATIVE =
      "{\"host\":\"127.0.0.1\",\"port\":80,\"ttlSeconds\":9,\"metadata\":{\"a\":\"b\"},\"healthCheck\":{\"path\":\"/\"}}";
  private static final String EUREKA =
      "{\"instance\":" + Eureka.instance("fuzzed", "a", 80).put("lastDirtyTimestamp", "1") + "}";
  private static final String XML =
      "<instance><instanceId>a</instanceId><app>fuzzed</app><hostName>localhost</hostName><ipAddr>127.0.0.1</ipAddr><port"
          + " enabled=\"true\">80</port><dataCenterInfo><name>MyOwn</name></dataCenterInfo><metadata><a>b</a></metadata></instance>";

  private static Etcd etcd;
  private static Server registry;
  private static Api api;

  record Target(String method, String path, String type, String body) {
    Http.Reply send(String text) {
      return api.send(method, path, text, "Content-Type", type);
    }
  }

  private static final List<Target> TARGETS =
      List.of(
          new Target("PUT", Api.path("fuzzed", "a"), "application/json", NATIVE),
          new Target("POST", "/eureka/apps/FUZZED", "application/json", EUREKA),
          new Target("POST", "/eureka/apps/FUZZED", "application/xml", XML));

  @BeforeContainer
  static void start() {
    etcd = new Etcd();
    registry =
        Server.registry(
                etcd.url(),
                "-Xmx128m",
                "--rollcall.admission.max-instances=40",
                "--rollcall.watch.max-watchers=3")
            .awaitReady();
    api = registry.api();
  }

  @AfterContainer
  static void stop() {
    Stream.of(registry).filter(Objects::nonNull).forEach(Server::close);
    Stream.of(etcd).filter(Objects::nonNull).forEach(Etcd::close);
  }

  @Provide
  Arbitrary<Target> targets() {
    return Arbitraries.of(TARGETS);
  }

  @Property(tries = 300, seed = "1")
  void aTruncatedBodyIsRefused(@ForAll("targets") Target target, @ForAll Random random) {
    target.send(target.body().substring(0, random.nextInt(target.body().length() - 1))).expect(400);
  }

  @Property(tries = 900, seed = "2")
  void aMutatedBodyIsTakenOrRefusedAndSpoilsNoList(
      @ForAll("targets") Target target, @ForAll Random random) {
    List<String> noise =
        List.of(
            "null",
            "[]",
            "{}",
            "1e999999999",
            "-1",
            "99999999999",
            "\"\"",
            "true",
            "\"\\ud800\"",
            "\0",
            "<",
            "&#0;",
            "&x;",
            "<a/>",
            "\"",
            ",");
    // Whole values as well as single characters, so that many mutants still parse. Addresses stay
    // loopback.
    var values =
        Pattern.compile("(?<=\":)(\"[^\"]*\"|\\d+|\\{[^{}]*})|(?<=>)[^<]+|[^\\w.]")
            .matcher(target.body())
            .results()
            .toList();
    var chosen = values.get(random.nextInt(values.size()));
    String mutant =
        target.body().substring(0, chosen.start())
            + noise.get(random.nextInt(noise.size()))
            + target.body().substring(chosen.end());

    assertThat(target.send(mutant).status()).as(mutant).isIn(200, 201, 204, 400);
    XmlMapper.shared().readTree(api.get("/eureka/apps").expect(200).body());
    assertThat(api.lookup("fuzzed").path("stale").asBoolean()).isFalse();
  }

  @Example
  void deepAndOversizeBodiesAreRefused() {
    for (Target target : TARGETS) {
      target
          .send(
              target.type().contains("xml")
                  ? "<a>".repeat(9000) + "</a>".repeat(9000)
                  : "[".repeat(30_000) + "]".repeat(30_000))
          .expect(400);
      target.send(" ".repeat(70_000) + target.body()).expect(413);
    }
    Path huge = Project.folder("huge").resolve("body");
    Shell.run("truncate", "-s", "300M", huge.toString());
    assertThat(
            Shell.attempt(
                    Map.of(),
                    List.of("curl", "-s", "-T", huge.toString(), api.url() + Api.path("huge", "a")))
                .output())
        .contains("\"status\":413");
    TARGETS.get(0).send(NATIVE.replace("\"b\"", "\"" + "x".repeat(20_000) + "\"")).expect(400);
    TARGETS.get(1).send(EUREKA.replace("\"a\"", "\"\\ud800\"")).expect(400);
    assertThat(TARGETS.get(0).send(NATIVE.replace("\"b\"", "\"\\ud800\"")).status()).isIn(200, 201);
    api.put(Api.path("n".repeat(64), "a"), NATIVE).expect(400);
    api.put(Api.path("long-id", "i".repeat(256)), NATIVE).expect(400);
  }

  @Example
  void xmlTakesNoDtd() {
    TARGETS.get(2).send(XML).expect(204);
    TARGETS.get(2).send("<!DOCTYPE instance [<!ENTITY e \"x\">]>" + XML).expect(400);
  }

  @Example
  void aFullCatalogRefusesNewInstancesButNotKnownOnes() {
    List<String> paths =
        IntStream.range(0, 41).mapToObj(number -> Api.path("crowd", "i" + number)).toList();
    List<Http.Reply> replies = paths.stream().map(path -> api.put(path, NATIVE)).toList();

    assertThat(replies.get(40).expect(507).body()).contains("limit of 40 instances");
    api.put(paths.get(0), NATIVE).expect(200);
    paths.forEach(api::delete);
  }

  @Example
  void aWatcherThatNeverReadsHoldsNoMemoryAndDelaysNoOther() throws IOException {
    try (Socket stalled = new Socket()) {
      stalled.setReceiveBufferSize(1024);
      stalled.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), registry.port()));
      stalled
          .getOutputStream()
          .write("GET /v1/watch?service=bulky HTTP/1.1\r\nHost: test\r\n\r\n".getBytes(UTF_8));
      List<String> lines = api.lines("/v1/watch?service=bulky&zone=last");

      // Were its events queued, they would come to over 200 MB.
      String filler = "'metadata': {'filler': '" + "x".repeat(16_000) + "'}";
      IntStream.range(0, 700)
          .forEach(change -> api.register("bulky", "i" + change % 20, 1 + change, filler));
      api.register("bulky", "i0", 80, "'zone': 'last'");
      eventually(() -> assertThat(lines).anyMatch(line -> line.contains("\"last\"")));
      assertThat(registry.process().log()).doesNotContain("OutOf");

      api.lines("/v1/watch?service=third");
      assertThat(api.get("/v1/watch").expect(503).body()).contains("limit of 3 watchers");
    }
    IntStream.range(0, 20).forEach(number -> api.delete(Api.path("bulky", "i" + number)));
  }
}
