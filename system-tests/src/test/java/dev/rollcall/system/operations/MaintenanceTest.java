package dev.rollcall.system.operations;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.CommandLine;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Lookups;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.TokenFile;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class MaintenanceTest {
  private static final int DNS_PORT = Project.freePort();

  @AutoClose
  private static final Stack stack =
      new Stack(new TokenFile("mine", "theirs"), "--rollcall.dns.port=" + DNS_PORT);

  private final Api api = stack.api;

  @Test
  void underLoadAZoneOfTenServicesIsDrainedStaysSoAcrossARestartAndComesBack() {
    stack.gateway.assumeLosslessReloads();
    List<String> services = IntStream.range(0, 10).mapToObj(number -> "shop-" + number).toList();
    try (Backend east = new Backend("east");
        Backend west = new Backend("west");
        Backend restarted = new Backend("east")) {
      for (String service : services) {
        api.register(service, east, "'zone': 'east'");
        api.register(service, west, "'zone': 'west'");
      }
      api.settle();
      List<Load> loads =
          services.stream().map(service -> stack.gateway.load("/" + service + "/")).toList();
      try {
        eventually(() -> assertThat(east.requests()).isGreaterThan(50));

        Http.Reply drained =
            api.maintain("patch?wait=50s", "'zone': ' EAST', 'reason': 'new kernel'").expect(200);
        assertThat(drained.json().path("drained").asBoolean()).isTrue();
        int served = east.requests();
        for (String service : services) {
          api.delete(Api.path(service, "east")).expect(204);
          assertThat(
                  api.register(service, restarted, "'zone': 'east'")
                      .json()
                      .at("/reasons/0/code")
                      .asString())
              .isEqualTo("MAINTENANCE");
        }
        api.settle();
        loads.forEach(Load::assertNoFailure);
        assertThat(east.requests()).isEqualTo(served);
        assertThat(restarted.requests()).isZero();

        api.delete("/v1/maintenance/PATCH?wait=50s").expect(200);
        eventually(() -> assertThat(restarted.requests()).isGreaterThan(50));
        loads.forEach(Load::assertNoFailure);
        services.forEach(service -> assertThat(api.ids(service)).containsExactly("east", "west"));
      } finally {
        loads.forEach(Load::close);
      }
    }
    assertThat(api.story("service=shop-3&id=east"))
        .containsExactly(
            "registered admin",
            "maintenance admin",
            "deregistered admin",
            "registered admin",
            "maintenance admin");
  }

  @Test
  void lookupsWatchesDnsAndEurekaAllHonourIt() {
    api.register("seen", "a", 80, "'host': '127.0.0.7'");
    api.register("seen", "b", 80);
    List<String> watched = api.lines("/v1/watch?service=seen");

    assertThat(
            api.maintain("host", "'host': '127.0.0.7'")
                .expect(201)
                .json()
                .path("instances")
                .asInt())
        .isOne();

    assertThat(api.ids("seen")).containsExactly("b");
    eventually(
        () ->
            assertThat(watched)
                .anyMatch(line -> line.contains("\"b\"") && !line.contains("\"a\"")));
    assertThat(
            Shell.run(
                Project.program("dig"),
                "@127.0.0.1",
                "-p",
                String.valueOf(DNS_PORT),
                "+short",
                "seen.service.rollcall.internal"))
        .isEqualTo("127.0.0.1\n");
    for (String list : List.of("/eureka/apps", "/eureka/apps/delta")) {
      assertThat(api.get(list, "Accept", "application/json").json().findParents("instanceId"))
          .filteredOn(each -> each.path("app").asString().equals("SEEN"))
          .extracting(
              each -> each.path("instanceId").asString() + " " + each.path("status").asString())
          .containsExactlyInAnyOrder("a OUT_OF_SERVICE", "b UP");
    }
    api.delete("/v1/maintenance/host").expect(204);
  }

  @Test
  void ofEntriesThatTogetherWouldEmptyAServiceOneIsRefused() {
    List<String> versions = List.of("r1", "r2", "r3", "r4");
    versions.forEach(version -> api.register("race", version, 80, "'version': '" + version + "'"));

    List<Http.Reply> replies =
        Flux.fromIterable(versions)
            .flatMap(
                version ->
                    Mono.fromCallable(() -> api.maintain(version, "'version': '" + version + "'"))
                        .subscribeOn(Schedulers.boundedElastic()))
            .collectList()
            .block();

    assertThat(replies)
        .extracting(Http.Reply::status)
        .containsExactlyInAnyOrder(201, 201, 201, 409);
    assertThat(replies).anyMatch(reply -> reply.body().contains("no routable instance of race"));
    api.maintain("all?force=true", "'service': 'race'").expect(201);
    assertThat(api.ids("race")).isEmpty();
  }

  @Test
  void theLastInstanceThatASplitLeadsToCountsAsTheLast() {
    api.register("canary", "old", 80, "'version': 'v1'");
    api.register("canary", "new", 81, "'version': 'v2'");
    stack.declare(
        "canary",
        "{service: canary, split: [{version: v1, percent: 100}, {version: v2, percent: 0}]}");
    eventually(() -> assertThat(api.story("service=canary")).contains("route"));

    eventually(() -> assertThat(api.get("/v1/services/canary/traffic").body()).contains("percent"));
    assertThat(api.maintain("split", "'service': 'canary', 'version': 'v1'").expect(409).body())
        .contains("of canary");
    api.maintain("split", "'service': 'canary', 'version': 'v2'").expect(201);
    api.delete("/v1/maintenance/split").expect(204);
    assertThat(new CommandLine(stack, TokenFile.ADMIN).expect(0, "drain canary old"))
        .contains("last routable");
  }

  @Test
  void theCommandLineFailsOnAMistypedHostAndAReusedName() {
    CommandLine rollcall = new CommandLine(stack, TokenFile.ADMIN);

    assertThat(rollcall.expect(1, "maintenance start typo --host 127.0.0.99 -o json"))
        .contains("NO INSTANCE matches");
    assertThat(rollcall.expect(1, "maintenance start typo --zone other"))
        .contains("already covers host 127.0.0.99");
    rollcall.expect(0, "maintenance start typo --zone other --force");
  }

  @Test
  void aServicesTokenReachesNeitherAnotherServiceNorTheOperatorsEntry() {
    Api mine = TokenFile.as("mine", api.url());
    api.maintain("operators", "'zone': 'north'").expect(201);
    api.maintain("operators-on-mine", "'service': 'mine'").expect(201);
    TokenFile.as("theirs", api.url()).maintain("theirs", "'service': 'theirs'").expect(201);

    mine.maintain("wide", "'zone': 'north'").expect(403);
    mine.maintain("other", "'service': 'theirs'").expect(403);
    for (String name : List.of("operators", "operators-on-mine", "theirs")) {
      mine.maintain(name, "'service': 'mine'").expect(403);
      mine.delete("/v1/maintenance/" + name).expect(403);
    }
    new Api(api.url()).delete("/v1/maintenance/operators").expect(401);
    assertThat(mine.get("/v1/maintenance").json().findValuesAsString("name"))
        .contains("operators", "theirs")
        .doesNotContain("wide", "other");

    IntStream.range(0, 19)
        .forEach(number -> mine.maintain("mine-" + number, "'service': 'MINE'").expect(201));
    mine.maintain("one-more", "'service': 'mine'").expect(507);
    mine.delete("/v1/maintenance/mine-0").expect(204);
    assertThat(api.story("id=mine-0"))
        .containsExactly("maintenance write.mine", "maintenance write.mine");
  }

  @Test
  void badInputIsRefusedWithItsCause() {
    assertThat(api.maintain("bad", "'reason': 'x'").expect(400).body())
        .contains("must name a host");
    assertThat(api.maintain("bad", "'service': 'pay', 'host': ' '").expect(400).body())
        .contains("host is blank");
    assertThat(api.maintain("bad", "'service': 'pay', 'zones': 'a'").expect(400).body())
        .contains("zones");
    assertThat(api.maintain("bad?wiat=1s", "'zone': 'a'").expect(400).body()).contains("wiat");
    assertThat(
            api.put(Api.path("pay", "%2E%2E"), "{\"host\": \"127.0.0.1\", \"port\": 80}")
                .expect(400)
                .body())
        .contains("a URL cannot hold");
  }

  @Test
  void aReasonStaysTextInTheTerminalAndTheLog() {
    api.register("texts", "a", 80);
    api.maintain("texts?force=true", "'service': 'texts', 'reason': 'a\\u001b[2J\\nERROR forged'")
        .expect(201);

    for (String line : List.of("maintenance", "why texts a", "events texts")) {
      assertThat(new CommandLine(stack, TokenFile.ADMIN).expect(0, line))
          .contains("a\\u001b[2J\\u000aERROR forged")
          .doesNotContain("\033");
    }
    eventually(() -> assertThat(stack.registry.process().log()).contains("in maintenance texts"));
    assertThat(stack.registry.process().log()).doesNotContain("\033[2J", "\nERROR forged");
  }

  @Test
  void theCommandLineSaysWhenAGatewayHasNotConfirmed() {
    CommandLine rollcall = new CommandLine(stack, TokenFile.ADMIN);
    api.register("stuck", "a", 80);
    api.settle();
    stack.gateway.process().freeze();
    try {
      assertThat(rollcall.expect(3, "drain stuck a --wait 1s"))
          .contains("last routable", "Waiting up to 1 s", "NOT CONFIRMED", "Still waiting for");
      assertThat(rollcall.expect(0, "why stuck a")).contains("not every gateway is known to agree");
      assertThat(rollcall.expect(0, "ls stuck")).contains("may route by an old list");
    } finally {
      stack.gateway.process().thaw();
    }
    assertThat(new CommandLine(stack, TokenFile.of("mine")).expect(1, "restore stuck a"))
        .contains("write.stuck");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void entriesAreCarriedOverAWipeAndALateMirrorBringsNoLiftedOneBack() {
    api.register("wiped", "a", 80, "'zone': 'south'");
    api.register("wiped", "b", 80);
    api.maintain("carried", "'zone': 'south', 'reason': 'disks'").expect(201);
    api.maintain("lifted?wait=50s", "'zone': 'nowhere'").expect(200);

    stack.controller.process().freeze();
    try (Lookups lookups = new Lookups(api, "wiped", 1)) {
      stack.etcd.wipe();
      stack.etcd.process().start();
      eventually(() -> api.register("wiped", "a", 80, "'zone': 'south'"));
      eventually(
          () ->
              assertThat(stack.etcd.ctl("get", "/rollcall/v1/maintenance/carried"))
                  .contains("disks"));
      api.delete("/v1/maintenance/lifted").expect(204);
      lookups.assertNoGap();
    } finally {
      stack.controller.process().thaw();
    }

    eventually(api::settle);
    assertThat(stack.etcd.ctl("get", "/rollcall/v1/maintenance/lifted")).isEmpty();
    assertThat(api.ids("wiped")).containsExactly("b");
  }
}
