package dev.rollcall.system.bench;

import static dev.rollcall.system.rig.Waits.figure;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Parallel;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** DNS beside the lookup API, and how soon a removal shows in it. */
class DnsBenchmark {
  private static final Pattern RATE = Pattern.compile("Queries per second: +([\\d.]+)");

  private final int port = Project.freePort();

  @Test
  void dns() throws IOException {
    try (Etcd etcd = new Etcd();
        Server registry = Contenders.registry(etcd, "--rollcall.dns.port=" + port).awaitReady()) {
      Parallel.forEach(
          0,
          Deployment.INSTANCES,
          n ->
              registry
                  .api()
                  .register(
                      "service-" + n % Deployment.SERVICES,
                      "i" + n,
                      80,
                      "'host': '127.1." + n / 250 + "." + n % 250 + "'"));
      Wrk lookups =
          Wrk.of(
              registry.url(),
              "native-lookup",
              0,
              Deployment.INSTANCES,
              Names.alike(Deployment.SERVICES));
      Map<String, DoubleSupplier> work =
          new TreeMap<>(
              Map.of(
                  "A",
                  () -> rate("A"),
                  "SRV",
                  () -> rate("SRV"),
                  "lookups",
                  () -> lookups.rate(5)));
      Map<String, List<Double>> rates = new TreeMap<>();
      for (int round = 0; round < 11; round++) {
        work.forEach(
            (name, run) ->
                rates.computeIfAbsent(name, first -> new ArrayList<>()).add(run.getAsDouble()));
      }
      rates.forEach(
          (name, all) ->
              System.out.printf(
                  "FIGURE %s a second: %.0f, from %s%n",
                  name,
                  all.subList(6, 11).stream().sorted().toList().get(2),
                  all.stream().map(Math::round).toList()));

      try (Server other = Contenders.registry(etcd).awaitReady()) {
        figure(
            "a deregistration at another replica to NXDOMAIN",
            removals(other.api()).subList(500, 1500));
      }
    }
  }

  private double rate(String type) {
    Path questions =
        Project.write(
            Project.folder("questions").resolve("questions"),
            IntStream.range(0, Deployment.SERVICES)
                .mapToObj(n -> "service-" + n + ".service.rollcall.internal " + type + "\n")
                .collect(joining()));
    String output =
        Shell.run(
            Project.program("dnsperf"),
            "-s",
            "127.0.0.1",
            "-p",
            "" + port,
            "-d",
            questions.toString(),
            "-l",
            "5",
            "-q",
            "32",
            "-e");
    assertThat(output)
        .containsPattern("Queries lost: +0 ")
        .containsPattern("NOERROR \\d+ \\(100.00%");
    return Double.parseDouble(RATE.matcher(output).results().findFirst().orElseThrow().group(1));
  }

  private List<Duration> removals(Api api) throws IOException {
    List<Duration> times = new ArrayList<>();
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(InetAddress.getLoopbackAddress(), port);
      while (times.size() < 1500) {
        api.register("leaving", "a", 80);
        askUntil(socket, Rcode.NOERROR);
        long began = System.nanoTime();
        api.delete(Api.path("leaving", "a")).expect(204);
        askUntil(socket, Rcode.NXDOMAIN);
        times.add(Duration.ofNanos(System.nanoTime() - began));
      }
    }
    return times;
  }

  private static void askUntil(DatagramSocket socket, int code) throws IOException {
    byte[] question =
        Message.newQuery(
                Record.newRecord(
                    Name.fromString("leaving.service.rollcall.internal."), Type.A, DClass.IN))
            .toWire();
    byte[] answer = new byte[512];
    socket.setSoTimeout(10_000);
    do {
      socket.send(new DatagramPacket(question, question.length));
      socket.receive(new DatagramPacket(answer, answer.length));
    } while (new Message(answer).getRcode() != code);
  }
}
