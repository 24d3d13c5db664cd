package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.GrpcBackend;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A connection that an old worker holds gets no request to a drained instance, and loses none. */
class OldConnectionsTest {

  private static final String CALLER = "127.0.0.9";
  private static final String PROXIED = "PROXY TCP4 203.0.113.7 127.0.0.1 5000 443\n";
  private static final String TLS = "127.0.0.1:" + Project.freePort();
  private static final String EXPORT = "127.0.0.1:" + Project.freePort();
  private static final HealthCheckRequest WHOLE = HealthCheckRequest.getDefaultInstance();
  private static final Path PAIR = Certificates.make("gateway");
  private static final Path LOG = Project.folder("log").resolve("access.log");

  /** Its gateway is behind a balancer, and has lines of an operator's. */
  @AutoClose private static Stack edge;

  @AutoClose private final Backend files = new Backend("files");
  @AutoClose private final Backend leaving = new Backend("leaving");
  @AutoClose private final Backend staying = new Backend("staying");
  private final Stack plain = Stack.shared();
  private final List<ManagedChannel> channels = new ArrayList<>();

  @AfterEach
  void closeChannels() {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  @BeforeAll
  static void start() {
    Path extra = Project.folder("extra");
    Project.write(
        extra.resolve("http/lines.conf"),
        """
        add_header Once $scheme always;
        map "$rollcall_service $uri" $realm { default off; "~^guarded | /sign-in/secret" private; }
        """);
    Project.write(
        extra.resolve("server/lines.conf"),
        """
        allow 203.0.113.7; deny all;
        client_max_body_size 100m;
        rewrite ^/staff/ "/sign-in/a b" last;
        error_page 410 = /sign-in/gone;
        location /gone { return 410; }
        location /asked { auth_request /sign-in/ready; try_files /none /sign-in/passed; }
        auth_basic $realm;
        auth_basic_user_file /dev/null;
        proxy_set_header X-Caller-Protocol $ssl_protocol;
        """);
    edge =
        new Stack(
            List.of(new Etcd()),
            Map.of(
                "GATEWAY_PROXY_PROTOCOL",
                "true",
                "GATEWAY_TRUSTED_PROXIES",
                CALLER,
                "GATEWAY_TLS_DIR",
                PAIR.toString(),
                "GATEWAY_TLS_LISTEN",
                TLS,
                "GATEWAY_EXPORT_LISTEN",
                EXPORT,
                "GATEWAY_EXTRA_DIR",
                extra.toString(),
                "GATEWAY_ACCESS_LOG",
                LOG + " json"),
            "--rollcall.gateway.export-services=true");
  }

  @Test
  void aCallerWhoseDownloadSpansADrainThenReachesOnlyTheInstancesThatStay() {
    plain.gateway.assumeLosslessReloads();
    prepare(plain, "spanned");
    List<Wire> callers =
        Stream.generate(() -> download(new Wire(CALLER, plain.gateway.url()), "spanned"))
            .limit(10)
            .toList();
    replace(plain, "spanned");
    JsonNode usual = seen(new Wire(CALLER, plain.gateway.url()), "/spanned/a%2Fb//c?d=%26");
    files.release();

    for (Wire caller : callers) {
      caller.readThrough("0\r\n\r\n");
      assertThat(seen(caller, "/spanned/a%2Fb//c?d=%26")).isEqualTo(usual);
    }
    assertThat(usual.path("x-forwarded-for").asString()).isEqualTo(CALLER);
    assertThat(leaving.requests()).isZero();
    eventually(
        () ->
            assertThat(
                    plain.controller.metric(
                        "rollcall_gateway_requests_total{code=\"200\",service=\"spanned\",version=\"\"}"))
                .isEqualTo(11));
  }

  @Test
  void anUploadThatSpansADrainEndsItsConnectionAndAnIdleOneGetsTheRoutesOfNow() {
    prepare(plain, "uploaded");
    Wire uploader = new Wire(CALLER, plain.gateway.url());
    Wire idle = new Wire(CALLER, plain.gateway.url());
    uploader.send("POST /uploaded-files/ HTTP/1.1\nHost: a\nContent-Length: 2\n\na");
    eventually(() -> assertThat(files.requests()).isOne());
    plain.declare("uploaded", "{service: uploaded, paths: [/newer], stripPrefix: true}");
    eventually(() -> assertThat(plain.file()).contains("/newer"));
    replace(plain, "uploaded");

    assertThat(uploader.send("b").rest()).contains("200 OK", "Connection: close");
    assertThat(seen(idle, "/newer/x").toString())
        .contains("\"staying\"", "\"path\":\"/x\"", "\"x-forwarded-prefix\":\"/newer\"");
  }

  @Test
  void overTlsAndTheProxyProtocolTheInstanceSeesTheSameAndTheOperatorsLinesActOnce() {
    edge.gateway.assumeLosslessReloads();
    prepare(edge, "secured");
    Wire caller = download(secured(PROXIED), "secured");
    Wire stranger = secured(PROXIED.replace("113.7", "113.8")).send("GET /secured/ HTTP/1.0\n");
    replace(edge, "secured");
    files.release();
    caller.readThrough("0\r\n\r\n");

    String answer =
        caller.get(
            "/secured/x", "Host: shop.test", "X-Request-Id: relayed", "Rollcall-Caller: forged");

    assertThat(withoutPeer(answer))
        .isEqualTo(
            withoutPeer(
                secured(PROXIED).get("/secured/x", "Host: shop.test", "X-Request-Id: relayed")));
    assertThat(answer)
        .containsOnlyOnce("Once: ")
        .contains("Once: https", "203.0.113.7", "\"x-forwarded-proto\":\"https\"", "TLSv1.3")
        .doesNotContain("leaving", "rollcall-");
    assertThat(stranger.send("\n").rest()).startsWith("HTTP/1.1 403");
    eventually(
        () ->
            assertThat(Project.read(LOG).lines())
                .filteredOn(line -> line.contains("\"relayed\""))
                .hasSize(3)
                .allMatch(line -> line.contains("\"caller\":\"203.0.113.7\"")));
  }

  @ParameterizedTest
  @CsvSource({
    "/staff/x?y=1, /sign-in/a%20b?y=1",
    "/gone, /sign-in/gone",
    "/asked, /sign-in/passed",
    "/sign-in/a%2Fb, /sign-in/a%2Fb",
    "/sign-in/secret, 401 Unauthorized",
    "/guarded/, 401 Unauthorized"
  })
  void anOperatorsRewritesAndChecksActAlikeOnOldAndNewConnections(String path, String outcome) {
    edge.declare("sign-in", "{service: sign-in, paths: [/sign-in]}");
    edge.declare("staff", "{service: guarded, paths: [/staff]}");
    eventually(() -> assertThat(edge.file()).contains("/sign-in", "/staff"));
    edge.api.register("guarded", files);
    Wire old = new Wire(CALLER, edge.gateway.url()).send(PROXIED);
    replace(edge, "sign-in");

    for (Wire caller : List.of(old, new Wire(CALLER, edge.gateway.url()).send(PROXIED))) {
      assertThat(caller.get(path)).contains(outcome);
    }
    assertThat(files.requests()).isZero();
  }

  @Test
  void aLargeUploadAndAnExportedServiceFollowTooWithTheOperatorsLimit() {
    prepare(edge, "large");
    Wire uploader = new Wire(CALLER, edge.gateway.url()).send(PROXIED + "POST /large/ HTTP/1.0\n");
    Wire neighbour = new Wire(CALLER, "http://" + EXPORT).send("GET /x HTTP/1.0\n");
    replace(edge, "large");

    uploader.send("Content-Length: " + (65 << 20) + "\n\n");
    IntStream.range(0, 65).forEach(megabyte -> uploader.send("x".repeat(1 << 20)));

    assertThat(Wire.json(uploader.rest()).path("instance").asString()).isEqualTo("staying");
    assertThat(Wire.json(neighbour.send("Host: large.shop.svc\n\n").rest()).toString())
        .contains("\"instance\":\"staying\",\"path\":\"/x\"");
  }

  @Test
  void anUpgradeOnAnOldConnectionWorks() throws IOException {
    prepare(plain, "upgraded");
    try (Wire caller = new Wire(CALLER, plain.gateway.url())) {
      replace(plain, "upgraded");

      caller.send(
          """
          GET /upgraded/socket HTTP/1.1
          Host: a
          Connection: Upgrade
          Upgrade: websocket
          Sec-WebSocket-Version: 13
          Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==

          """);

      assertThat(caller.readThrough("\r\n\r\n")).startsWith("HTTP/1.1 101");
      // One text frame, with a mask that changes nothing.
      caller.sendBytes(HexFormat.of().parseHex("8182000000006869")).readThrough("hi");
      assertThat(leaving.requests()).isZero();
    }
  }

  @Test
  void aGrpcChannelWhoseStreamSpansADrainThenReachesOnlyTheInstanceThatStays() {
    try (GrpcBackend old = new GrpcBackend();
        GrpcBackend next = new GrpcBackend()) {
      plain.api.register("late-grpc", "old", old.port(), "'protocol': 'grpc'");
      plain.api.settle();
      var client = grpcClient(plain.gateway, "late-grpc");
      Iterator<HealthCheckResponse> stream = client.watch(WHOLE);
      stream.next();
      plain.api.register("late-grpc", "next", next.port(), "'protocol': 'grpc'");
      plain.api.delete(Api.path("late-grpc", "old") + "?wait=50s").expect(200);

      client.check(WHOLE);

      assertThat(List.of(old.calls(), next.calls())).containsExactly(1, 1);
      old.report("", ServingStatus.NOT_SERVING);
      assertThat(stream.next().getStatus()).isEqualTo(ServingStatus.NOT_SERVING);
    }
  }

  /**
   * A worker that is held up can take an HTTP/2 request after it is retired and before its GOAWAY.
   */
  @Test
  void aRetiredWorkerRelaysGrpcButNoRequestThatWouldChangeItsProtocol() {
    Path log = Project.folder("log").resolve("access.log");
    try (GrpcBackend backend = new GrpcBackend();
        Gateway gateway =
            new Gateway(plain.upstreams, Map.of("GATEWAY_ACCESS_LOG", log + " json"))) {
      plain.api.register("relayed-grpc", "a", backend.port(), "'protocol': 'grpc'");
      prepare(plain, "relayed-http");
      gateway.caughtUp().markWorkersAsRetired();

      assertThat(grpcClient(gateway, "relayed-grpc").watch(WHOLE).next().getStatus())
          .isEqualTo(ServingStatus.SERVING);
      grpcClient(gateway, "relayed-grpc").check(WHOLE);
      assertThatThrownBy(() -> grpcClient(gateway, "relayed-http").check(WHOLE))
          .hasMessageContaining("UNIMPLEMENTED");
      gateway.get("/relayed-grpc/").expect(404);

      assertThat(List.of(backend.calls(), leaving.requests())).containsExactly(2, 0);
      eventually(() -> assertThat(Project.read(log)).containsPattern("Check.*unix:relay"));
    }
  }

  @Test
  void aGatewayThatIsStoppingStillRelays() {
    prepare(plain, "stopping");
    try (Gateway gateway = new Gateway(plain.upstreams, Map.of()).caughtUp()) {
      gateway.assumeLosslessReloads();
      Wire caller = download(new Wire(CALLER, gateway.url()), "stopping");
      replace(plain, "stopping");
      gateway.caughtUp().process().signal("TERM");
      eventually(
          () -> assertThatThrownBy(() -> Load.once(gateway.url())).hasMessageContaining("refused"));
      Load.once(gateway.adminUrl() + "/status").expect(503);
      files.release();
      caller.readThrough("0\r\n\r\n");

      assertThat(seen(caller, "/stopping/").path("instance").asString()).isEqualTo("staying");
      assertThat(gateway.process().awaitExit()).isZero();
    }
  }

  private HealthGrpc.HealthBlockingStub grpcClient(Gateway gateway, String service) {
    assumeTrue(
        !gateway.process().log().contains("lacks 'http2 on'"), "this nginx lacks 'http2 on'");
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(
                new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), URI.create(gateway.url()).getPort()))
            .overrideAuthority(service + ".localhost")
            .usePlaintext()
            .build();
    channels.add(channel);
    return HealthGrpc.newBlockingStub(channel).withDeadlineAfter(60, TimeUnit.SECONDS);
  }

  private void prepare(Stack stack, String service) {
    stack.api.register(service + "-files", files);
    stack.api.register(service, leaving);
    stack.api.settle();
  }

  private void replace(Stack stack, String service) {
    stack.api.register(service, staying);
    stack.api.delete(Api.path(service, "leaving") + "?wait=50s").expect(200);
  }

  private static Wire secured(String proxyLine) {
    return new Wire(CALLER, "https://" + TLS).send(proxyLine).secured(PAIR.resolve("tls.crt"));
  }

  private static Wire download(Wire caller, String service) {
    caller.send("GET /" + service + "-files/held HTTP/1.1\nHost: a\n\n").readThrough("first\n");
    return caller;
  }

  private static JsonNode seen(Wire caller, String path) {
    return withoutPeer(caller.get(path, "Host: shop.test:81", "X-Request-Id: same"));
  }

  private static JsonNode withoutPeer(String answer) {
    return ((ObjectNode) Wire.json(answer)).without("peer");
  }
}
