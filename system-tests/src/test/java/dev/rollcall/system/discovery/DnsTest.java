package dev.rollcall.system.discovery;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Wire;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The registry's DNS, as dig sees it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DnsTest {
  private static final int PORT = Project.freePort();
  private static final String ZONE = ".rollcall.internal";

  @AutoClose private static final Etcd etcd = new Etcd();
  @AutoClose private static Server registry;
  private static Api api;

  @BeforeAll
  static void startWithoutEtcd() {
    etcd.process().kill();
    registry = Server.registry(etcd.url(), "--rollcall.dns.port=" + PORT);
    api = registry.api();
  }

  @Test
  @Order(0)
  void beforeTheCatalogHasLoadedEveryQuestionFails() {
    try {
      eventually(() -> assertThat(dig("pay.service" + ZONE)).contains("status: SERVFAIL"));
    } finally {
      etcd.process().start();
      registry.awaitReady();
    }
  }

  @Test
  void eachKindOfQuestionGetsItsAnswer() {
    api.register("pay", "a", 80, "'weight': 3");
    api.register("pay", "b", 81, "'host': '::1', 'protocol': 'tcp'");
    api.register("pay", "c", 82, "'host': '127.0.0.3', 'status': 'DOWN'");
    String v6 = "0".repeat(31) + "1.addr" + ZONE;

    assertThat(dig("PaY.Service" + ZONE))
        .contains("flags: qr aa", "ANSWER: 1", "PaY.Service.rollcall.internal. 0 IN A 127.0.0.1");
    assertThat(dig("pay.service" + ZONE, "AAAA")).contains("ANSWER: 1", "0 IN AAAA ::1");
    assertThat(dig("pay.service" + ZONE, "SRV"))
        .contains(
            "ANSWER: 2",
            "SRV 1 768 80 7f000001.addr" + ZONE,
            "SRV 1 256 81 " + v6,
            "7f000001.addr" + ZONE + ". 0 IN A 127.0.0.1");
    assertThat(dig("7f000009.addr" + ZONE, "+short")).isEqualTo("127.0.0.9\n");
    assertThat(dig(v6, "AAAA", "+short")).isEqualTo("::1\n");
    assertThat(dig(ZONE.substring(1), "SOA")).contains("ANSWER: 1");
    assertThat(List.of(dig("pay.service" + ZONE, "TXT"), dig("service" + ZONE), dig("addr" + ZONE)))
        .allSatisfy(
            answer -> assertThat(answer).contains("status: NOERROR", "ANSWER: 0", "IN SOA"));
    assertThat(dig("nobody.service" + ZONE)).contains("status: NXDOMAIN");
    assertThat(dig("example.test")).contains("status: REFUSED");
  }

  @Test
  void twoHundredInstancesComeOverTcpAndARemovalShowsInTheNextAnswer() {
    IntStream.rangeClosed(1, 200)
        .parallel()
        .forEach(n -> api.register("many", "i" + n, 80, "'host': '127.0.1." + n + "'"));

    assertThat(dig("many.service" + ZONE))
        .contains("Truncated, retrying in TCP mode", "ANSWER: 200");
    assertThat(dig("many.service" + ZONE, "SRV", "+tcp"))
        .contains("ANSWER: 200", "ADDITIONAL: 201");

    api.delete(Api.path("many", "i7")).expect(204);
    assertThat(dig("many.service" + ZONE, "+short").lines())
        .hasSize(199)
        .doesNotContain("127.0.1.7");
  }

  @Test
  void aCallerThatIgnoresTruncationGetsAsManyOfSixHundredAsFit() {
    IntStream.range(0, 600)
        .parallel()
        .forEach(
            n ->
                api.register(
                    "crowd", "i" + n, 80, "'host': '127.1.%d.%d'".formatted(n / 200, 1 + n % 200)));

    assertThat(dig("crowd.service" + ZONE, "+ignore")).contains(" tc ", "ANSWER: 73");
    assertThat(dig("crowd.service" + ZONE, "+ignore", "+noedns")).contains(" tc ", "ANSWER: 28");
    assertThat(dig("crowd.service" + ZONE, "+ignore", "SRV")).contains(" tc ", "ANSWER: 22");
  }

  @Test
  void haproxyWithTheManualsLinesGetsEveryServerAndItsWeight() {
    IntStream.rangeClosed(1, 40)
        .parallel()
        .forEach(
            n ->
                api.register(
                    "orders",
                    "i" + n,
                    80,
                    "'host': '127.0.2." + n + "'",
                    "'weight': " + (n == 1 ? 9 : 1)));
    int statsPort = Project.freePort();
    String lines =
        Project.find("(?s)```haproxy\n(.*?)```", "docs/dns.md")
            .findFirst()
            .orElseThrow()
            .replace("10.0.1.5:8600", "127.0.0.1:" + PORT);
    Path config =
        Project.write(
            Project.folder("haproxy").resolve("haproxy.cfg"),
            "defaults\n mode http\nfrontend stats\n bind 127.0.0.1:%d\n stats uri /\n%s"
                .formatted(statsPort, lines));

    try (Child haproxy =
        new Child(
            "haproxy", Map.of(), List.of(Project.program("haproxy"), "-f", config.toString()))) {
      // The columns of its statistics are a server's status and weight.
      eventually(
          () ->
              assertThat(
                      new Http("http://127.0.0.1:" + statsPort)
                          .get("/;csv")
                          .body()
                          .lines()
                          .map(line -> line.split(",", -1))
                          .filter(row -> row[0].equals("orders") && row[17].equals("no check"))
                          .collect(groupingBy(row -> row[18], counting())))
                  .as(haproxy.log())
                  .isEqualTo(Map.of("9", 1L, "1", 39L)));
    }
  }

  @Test
  void malformedPacketsAndIdleConnectionsDisturbNothing() throws IOException {
    api.register("steady", "a", 80);
    Random random = new Random(1);
    List<Wire> idle =
        Stream.generate(() -> new Wire("127.0.0.1", "dns://127.0.0.1:" + PORT)).limit(600).toList();
    idle.get(598).send("~~ not DNS");
    idle.get(599).send("\0");
    try (DatagramSocket socket = new DatagramSocket()) {
      for (int count = 0; count < 2000; count++) {
        byte[] noise = new byte[random.nextInt(3000)];
        random.nextBytes(noise);
        socket.send(
            new DatagramPacket(noise, noise.length, InetAddress.getLoopbackAddress(), PORT));
      }
    }

    assertThat(dig("steady.service" + ZONE, "+tcp")).contains("ANSWER: 1");
    assertThat(dig("steady.service" + ZONE)).contains("ANSWER: 1");
    assertThat(api.ids("steady")).containsExactly("a");
    assertThat(idle).allSatisfy(connection -> assertThat(connection.rest()).isEmpty());
    assertThat(registry.process().log()).doesNotContain("io.netty", "org.xbill");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void withEtcdDownTheLastAnswersStay() {
    api.register("lasting", "a", 80, "'ttlSeconds': 2");
    etcd.process().kill();

    throughout(ofSeconds(5), () -> assertThat(dig("lasting.service" + ZONE)).contains("ANSWER: 1"));
    assertThat(api.isStale()).isTrue();
  }

  private static String dig(String... question) {
    return Shell.run(
            Map.of(),
            Stream.concat(
                    Stream.of(Project.program("dig"), "@127.0.0.1", "-p", String.valueOf(PORT)),
                    Stream.of(question))
                .toList())
        .replaceAll("\\h+", " ");
  }
}
