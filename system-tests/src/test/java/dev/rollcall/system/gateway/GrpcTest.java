package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.GrpcBackend;
import dev.rollcall.system.rig.Login;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** grpc-java's client and server, and etcd's, on either side of the gateway. */
class GrpcTest {
  private static final String GRPC = "'protocol': 'grpc'";
  private static final HealthCheckRequest WHOLE = HealthCheckRequest.getDefaultInstance();

  private final Stack stack = Stack.shared();
  private final Api api = stack.api;
  private final List<ManagedChannel> channels = new ArrayList<>();
  private final List<GrpcBackend> backends = new ArrayList<>();

  @BeforeEach
  void needHttp2() {
    assumeTrue(
        !stack.gateway.process().log().contains("lacks 'http2 on'"), "this nginx lacks 'http2 on'");
  }

  @AfterEach
  void close() {
    channels.forEach(ManagedChannel::shutdownNow);
    backends.forEach(GrpcBackend::close);
  }

  @Test
  void rollingReplacementsFailNoCallAndAStreamOutlivesTheReloads() {
    GrpcBackend streaming = start("streamer", "a");
    GrpcBackend old = start("rolling", "0");
    api.settle();
    Iterator<HealthCheckResponse> stream = client("streamer").watch(WHOLE);
    assertThat(stream.next().getStatus()).isEqualTo(ServingStatus.SERVING);
    var client = client("rolling");
    Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    Disposable calls =
        Flux.range(0, 4)
            .flatMap(
                caller ->
                    Mono.fromCallable(() -> client.check(WHOLE))
                        .subscribeOn(Schedulers.boundedElastic())
                        .doOnError(failures::add)
                        .onErrorComplete()
                        .then(Mono.delay(ofMillis(10)))
                        .repeat())
            .subscribe();

    for (int round = 1; round <= 3; round++) {
      GrpcBackend next = start("rolling", String.valueOf(round));
      eventually(() -> assertThat(next.calls()).isPositive());
      api.delete(Api.path("rolling", String.valueOf(round - 1)) + "?wait=50s").expect(200);
      int atDrain = old.calls();
      int before = next.calls();
      eventually(() -> assertThat(next.calls()).isGreaterThan(before + 100));
      assertThat(old.calls()).isEqualTo(atDrain);
      old.close();
      old = next;
    }
    for (int reload = 1; reload <= 4; reload++) {
      long generation = stack.gateway.generation();
      api.register("reloading", "a", reload);
      eventually(() -> assertThat(stack.gateway.generation()).isGreaterThan(generation));
    }

    assertThat(failures).isEmpty();
    calls.dispose();
    streaming.report("", ServingStatus.NOT_SERVING);
    assertThat(stream.next().getStatus()).isEqualTo(ServingStatus.NOT_SERVING);
  }

  @Test
  void callsOnOneConnectionFollowWeightsSplitsAndPins() {
    GrpcBackend heavy = start("shares", "heavy", "'version': 'v1', 'weight': 3");
    GrpcBackend light = start("shares", "light", "'version': 'v1'");
    GrpcBackend canary = start("shares", "canary", "'version': 'v2'");
    stack.declare(
        "shares",
        "{service: shares, split: [{version: v1, percent: 100}], pins: [{header: x-canary, equals:"
            + " yes, version: v2}]}");
    eventually(() -> assertThat(stack.file()).contains(".route.shares"));
    api.settle();
    var client = client("shares");
    Metadata pin = new Metadata();
    pin.put(Metadata.Key.of("x-canary", Metadata.ASCII_STRING_MARSHALLER), "yes");

    IntStream.range(0, 600).forEach(each -> client.check(WHOLE));
    client.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(pin)).check(WHOLE);

    assertThat(heavy.calls()).isBetween(395, 505);
    assertThat(light.calls()).isEqualTo(600 - heavy.calls());
    assertThat(canary.calls()).isOne();
  }

  @Test
  void theHealthProtocolDecidesAndTheGatewaysOwnErrorsAreGrpcStatuses() {
    GrpcBackend checked =
        start(
            "checked",
            "a",
            "'healthCheck': {'type': 'grpc', 'intervalSeconds': 1, 'threshold': 2}");
    api.register("gone", "a", Project.freePort(), GRPC, "'version': 'v7'");
    var client = client("checked");
    eventually(() -> client.check(WHOLE));

    checked.report("", ServingStatus.NOT_SERVING);

    eventually(
        () ->
            assertThatThrownBy(() -> client.check(WHOLE))
                .hasMessage("UNAVAILABLE: The service is known but has no routable instance."));
    assertThatThrownBy(() -> client("unheard-of").check(WHOLE))
        .hasMessageStartingWith("UNIMPLEMENTED: No route");
    assertThatThrownBy(() -> client("gone").check(WHOLE))
        .hasMessage(
            "UNAVAILABLE: No instance answered the gateway. The last instance that was tried"
                + " refused the connection, or its TLS failed.");
    eventually(
        () ->
            stack.controller.metric(
                "rollcall_gateway_requests_total{code=\"503\",service=\"gone\",version=\"v7\"}"));
  }

  @Test
  void anInstanceGetsTheCallersAuthorityAndIsEjectedIfItsCallsFail() {
    GrpcBackend well = start("ailing", "well");
    start("ailing", "sick").fail();
    api.settle();
    var client = client("ailing");

    eventually(
        () -> {
          var unused = catchThrowable(() -> client.check(WHOLE));
          assertThat(api.instance("ailing", "sick").at("/ejection/cause").asString())
              .isEqualTo("gRPC status 13");
        });

    assertThat(well.authority()).isEqualTo("ailing.localhost");
  }

  @Test
  void aCheckCanAskAnotherPortAboutOneService() {
    GrpcBackend management = start("management", "a");
    management.report("", ServingStatus.NOT_SERVING);
    management.report("shop.v1.Payments", ServingStatus.SERVING);

    api.register(
        "managed",
        "a",
        Project.freePort(),
        GRPC,
        "'healthCheck': {'type': 'grpc', 'service': 'shop.v1.Payments', 'port': "
            + management.port()
            + "}");

    eventually(() -> assertThat(api.ids("managed")).containsExactly("a"));
  }

  @Test
  void authAndRateLimitsGiveGrpcStatuses() {
    GrpcBackend guarded = start("grpc-guarded", "a");
    try (Login login = new Login()) {
      api.register("grpc-login", "a", login.port());
      stack.enforce(
          "grpc-guarded",
          "{service: grpc-guarded, auth: {service: grpc-login, path: /, responseHeaders: X-User},"
              + " rateLimit: {perSecond: 1, burst: 5}}");
      var client = client("grpc-guarded");
      Metadata token = new Metadata();
      token.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "alice");

      assertThatThrownBy(() -> client.check(WHOLE)).hasMessageStartingWith("UNAUTHENTICATED");
      client.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(token)).check(WHOLE);
      api.delete(Api.path("grpc-login", "a") + "?wait=50s").expect(200);
      assertThatThrownBy(() -> client.check(WHOLE))
          .hasMessageStartingWith("UNAVAILABLE: The login service");
      eventually(
          () ->
              assertThatThrownBy(() -> client.check(WHOLE))
                  .hasMessageStartingWith("RESOURCE_EXHAUSTED"));
      assertThat(guarded.calls()).isOne();
      assertThat(guarded.authority()).isEqualTo("grpc-guarded.localhost");
    }
  }

  @Test
  void etcdctlReachesEtcdByDeclaredPaths() {
    try (Etcd etcd = new Etcd()) {
      api.register(
          "store", "a", URI.create(etcd.url()).getPort(), GRPC, "'healthCheck': {'type': 'grpc'}");
      stack.declare("store", "{service: store, paths: [/etcdserverpb.KV, /etcdserverpb.Watch]}");
      String endpoints = "--endpoints=" + stack.gateway.url();
      eventually(() -> Shell.run("etcdctl", endpoints, "put", "key", "through-the-gateway"));

      try (Child watch =
          new Child("watch", Map.of(), List.of("etcdctl", endpoints, "watch", "key", "--rev=1"))) {
        eventually(() -> assertThat(watch.log()).contains("through-the-gateway"));
      }
    }
  }

  private GrpcBackend start(String service, String id, String... fields) {
    GrpcBackend backend = new GrpcBackend();
    backends.add(backend);
    api.register(
        service,
        id,
        backend.port(),
        Stream.concat(Stream.of(GRPC), Stream.of(fields)).toArray(String[]::new));
    return backend;
  }

  private HealthGrpc.HealthBlockingStub client(String service) {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(
                new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), URI.create(stack.gateway.url()).getPort()))
            .overrideAuthority(service + ".localhost")
            .usePlaintext()
            .build();
    channels.add(channel);
    return HealthGrpc.newBlockingStub(channel).withDeadlineAfter(3, TimeUnit.MINUTES);
  }
}
