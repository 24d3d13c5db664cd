package dev.rollcall.core.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Ejection;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Exclusion;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Owner;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.Unknowns;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import dev.rollcall.core.text.NamePatterns;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' etcd holds text like this. Add samples for a new format, and never change these. */
class StorageFormatTest {
  private static final String KEY = "/rollcall/v1/instances/pay/host:8080%2Fa%20%C3%A9%2B";
  private static final String INSTANCE =
      """
      {"scheme":"HTTPS","host":"pay.test","address":"2001:db8::1","port":8443,"ttlSeconds":30,"resumeSeconds":100,\
      "status":"UP","weight":0,"zone":"east","version":"v2","metadata":{"blank":"","tier":"gold"},\
      "healthCheck":{"path":"/ready","intervalSeconds":2,"threshold":3},"extras":{"eureka.ipAddr":"10.0.0.1"},\
      "override":"OUT_OF_SERVICE","health":"FAILING","registeredAtMillis":1000}\
      """;
  private static final String REPORT =
      """
      {"epoch":"e1","confirmed":7,"publishedGeneration":9,"gateways":[{"name":"g","reachable":true,"generation":8,"reached":7}]}\
      """;

  private static final String LATER_REPORT = REPORT.replace("]}", "],\"honoursMaintenance\":true}");

  private final InstanceKey key = new InstanceKey("pay", "host:8080/a é+");
  private final Instance instance =
      new Instance(
          key,
          new Registration(
              new Endpoint(Scheme.HTTPS, "pay.test", "2001:db8::1", 8443),
              new Lifetime(30, 100),
              Status.UP,
              new Traits(0, "east", "v2", Map.of("tier", "gold", "blank", "")),
              new HealthCheck("/ready", 2, 3),
              Map.of("eureka.ipAddr", "10.0.0.1")),
          Status.OUT_OF_SERVICE,
          Health.FAILING,
          null,
          null,
          null,
          Instant.ofEpochSecond(1),
          Unknowns.NONE,
          List.of(),
          null);

  @Test
  void anInstanceIsStoredAndReadWhole() {
    assertThat(Keys.instance(key)).isEqualTo(KEY);
    assertThat(Keys.asInstance(KEY)).isEqualTo(key);
    assertThat(Values.encode(instance).toStringUtf8()).isEqualTo(INSTANCE);
    assertThat(Values.decodeInstance(key, ByteString.copyFromUtf8(INSTANCE))).isEqualTo(instance);
  }

  @Test
  void aKeptInstanceAndProbesThatTimeOutAddOnlyFields() {
    Instance marked =
        instance
            .withHealth(Health.TIMING_OUT)
            .withKept(new Kept(KeepReason.ZONE, Instant.ofEpochSecond(2), null));
    String stored =
        INSTANCE.replace(
            "\"FAILING\"",
            "\"PASSING\",\"probesTimeOut\":true,\"keptFor\":\"ZONE\",\"keptSinceMillis\":2000");

    assertThat(Values.encode(marked).toStringUtf8()).isEqualTo(stored);
    assertThat(Values.decodeInstance(key, ByteString.copyFromUtf8(stored))).isEqualTo(marked);
    assertThat(
            Values.decodeInstance(key, ByteString.copyFromUtf8(stored.replace("ZONE", "LATER")))
                .kept()
                .cause())
        .isEqualTo(KeepReason.FLEET);
  }

  @Test
  void anEjectionAndAChecksPortAndServiceAddOnlyFields() {
    String stored =
        INSTANCE
            .replace("\"threshold\":3", "\"threshold\":3,\"port\":9090,\"service\":\"a.B\"")
            .replace(
                "\"FAILING\"",
                """
                "FAILING","ejection":{"sinceMillis":2000,"seconds":30,"failures":5,"tries":6,\
                "cause":"status 503","installation":"east"}\
                """);

    Instance read = Values.decodeInstance(key, ByteString.copyFromUtf8(stored));

    assertThat(read.ejection())
        .isEqualTo(
            new Ejection(
                Instant.ofEpochSecond(2), Duration.ofSeconds(30), 5, 6, "status 503", "east"));
    assertThat(read.registration().healthCheck())
        .isEqualTo(new HealthCheck(Protocol.HTTP, "/ready", 2, 3, 9090, "a.B"));
    assertThat(Values.encode(read).toStringUtf8()).isEqualTo(stored);
  }

  @Test
  void theGatewayReportIsStoredAndReadWhole() {
    GatewayReport report =
        new GatewayReport(
            9, new Revision("e1", 7), List.of(new GatewayReport.Gateway("g", true, 8, 7)), null);

    assertThat(Values.encode(report, ByteString.EMPTY).toStringUtf8()).isEqualTo(LATER_REPORT);
    assertThat(Values.decodeReport(ByteString.copyFromUtf8(REPORT))).isEqualTo(report);
  }

  @Test
  void aPoolsReportIsStoredAndReadWholeAndAnUnreadableOneServesEverything() {
    String stored = LATER_REPORT.replace("}],", "}],\"services\":[\"pay\",\"web-*\"],");
    PoolReport pool =
        new PoolReport(
            "ns/one",
            "public",
            new NamePatterns(List.of("web-*", "pay")),
            Values.decodeReport(ByteString.copyFromUtf8(REPORT)));
    String key = "/rollcall/v1/pools/ns%2Fone/public";

    assertThat(Keys.pool("ns/one", "public")).isEqualTo(key);
    assertThat(Values.encode(pool, ByteString.EMPTY).toStringUtf8()).isEqualTo(stored);
    assertThat(Values.decodePool(new KeyValue(key, ByteString.copyFromUtf8(stored), 1, 1, 0)))
        .isEqualTo(pool);
    assertThat(Values.decodePool(new KeyValue(key, ByteString.EMPTY, 1, 1, 0)))
        .isEqualTo(new PoolReport("ns/one", "public", NamePatterns.ALL, GatewayReport.NONE));
  }

  @Test
  void anOwnerIsStoredAmongTheExtras() {
    String stored =
        INSTANCE.replace(
            "\"eureka.ipAddr\":\"10.0.0.1\"",
            "\"owner.installation\":\"one\",\"owner.object\":\"Pod a/b\",\"owner.uid\":\"u\"");
    Instance declared =
        instance.withRegistration(
            instance
                .registration()
                .withExtras(Map.of())
                .withOwner(new Owner("Pod a/b", "u", "one")));

    assertThat(text(declared)).isEqualTo(stored);
    assertThat(Values.decodeInstance(key, ByteString.copyFromUtf8(stored))).isEqualTo(declared);
  }

  @Test
  void aPostAndTheMarksKeepTheirFormat() {
    long hash = Keys.hash(new InstanceKey("pay", "a"));
    Map<Long, Kept> marks =
        Map.of(1L, new Kept(KeepReason.ZONE, Instant.ofEpochSecond(1), Instant.ofEpochSecond(2)));
    String stored =
        "[{\"reason\":\"ZONE\",\"sinceMillis\":1000,\"untilMillis\":2000,\"instances\":\"AAAAAAAAAAE=\"}]";

    assertThat(HexFormat.of().formatHex(new Post(true, List.of(hash)).encode().toByteArray()))
        .isEqualTo("016a421da2b0b42190");
    assertThat(Post.decode(ByteString.fromHex("016a421da2b0b42190")))
        .isEqualTo(new Post(true, List.of(hash)));
    assertThat(StoredKept.encode(marks).toStringUtf8()).isEqualTo(stored);
    assertThat(StoredKept.decode(ByteString.copyFromUtf8(stored))).isEqualTo(marks);
  }

  @Test
  void aMaintenanceEntryAndAnEventKeepTheirFormat() {
    String entry =
        "{\"zone\":\"east\",\"service\":\"pay\",\"reason\":\"kernel\",\"actor\":\"admin\",\"sinceMillis\":1000}";
    Maintenance decoded =
        new Maintenance(
            "a/b",
            new Selector(null, "east", "pay", null),
            "kernel",
            "admin",
            Instant.ofEpochSecond(1));
    String event =
        "{\"timeMillis\":1000,\"kind\":\"from-a-later-release\",\"service\":\"pay\",\"id\":\"a\",\"actor\":\"admin\",\"extra\":1}";
    KeyValue stored =
        new KeyValue("/rollcall/history/name", ByteString.copyFromUtf8(event), 1, 1, 0);

    assertThat(Keys.maintenance("a/b")).isEqualTo("/rollcall/v1/maintenance/a%2Fb");
    assertThat(Values.encode(decoded).toStringUtf8()).isEqualTo(entry);
    assertThat(Values.decodeMaintenance("a/b", ByteString.copyFromUtf8(entry))).isEqualTo(decoded);
    assertThat(StoredEvent.decode(stored).event())
        .isEqualTo(
            new Event(Instant.ofEpochSecond(1), "from-a-later-release", "pay", "a", "admin", null));
  }

  @Test
  void anEventAboutAWholeServiceIsStoredWithNoId() {
    Event event = new Event(Instant.ofEpochSecond(1), "kept", "pay", "", null, null);
    ByteString value =
        ByteString.copyFromUtf8("{\"timeMillis\":1000,\"kind\":\"kept\",\"service\":\"pay\"}");

    assertThat(StoredEvent.put(event).value()).isEqualTo(value);
    assertThat(StoredEvent.decode(new KeyValue("/rollcall/history/name", value, 1, 1, 0)).event())
        .isEqualTo(event);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"tcp\"",
        "[1,{\"a\":null}]",
        "null",
        "\"\"",
        "{}",
        "1.10",
        "123456789012345678901234567890"
      })
  void fieldsFromALaterReleaseAreCarriedThroughAWrite(String json) {
    String later =
        INSTANCE
            .replace(":1000}", ":1000,\"later\":" + json + "}")
            .replace(":3}", ":3,\"later\":" + json + "}");

    Instance read = Values.decodeInstance(key, ByteString.copyFromUtf8(later));

    assertThat(read.withUnknowns(Unknowns.NONE)).isEqualTo(instance);
    assertThat(read.hasUnknownValue()).isFalse();
    assertThat(text(read.withOverride(Status.DOWN)))
        .isEqualTo(later.replace("OUT_OF_SERVICE", "DOWN"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"HTTPS\"", "\"UP\"", "\"OUT_OF_SERVICE\"", "\"FAILING\""})
  void aValueFromALaterReleaseIsListedNotRoutableAndCarriedThrough(String replaced) {
    String later = INSTANCE.replace(replaced, "\"LATER\"");

    Instance read = Values.decodeInstance(key, ByteString.copyFromUtf8(later));

    assertThat(new Service("pay", List.of(read)).exclusions(read))
        .contains(Exclusion.UNKNOWN_VALUE);
    assertThat(text(read.withRegistration(read.registration().withLifetime(new Lifetime(31, 100)))))
        .isEqualTo(later.replace(":30,", ":31,"));
  }

  @ParameterizedTest
  @CsvSource({"GRPC, TCP, false", "LATER, TCP, true", "TCP, LATER, true"})
  void aProtocolAndAChecksTypeAreStoredUnlessTheyAreHttp(
      String protocol, String type, boolean unknown) {
    String stored =
        INSTANCE
            .replace("{\"scheme", "{\"protocol\":\"" + protocol + "\",\"scheme")
            .replace("{\"path", "{\"type\":\"" + type + "\",\"path");

    Instance read = Values.decodeInstance(key, ByteString.copyFromUtf8(stored));

    assertThat(read.hasUnknownValue()).isEqualTo(unknown);
    assertThat(text(read)).isEqualTo(stored);
  }

  @Test
  void aWriteThatSetsAFieldReplacesItsUnknownValue() {
    Instance read =
        Values.decodeInstance(
            key,
            ByteString.copyFromUtf8(
                INSTANCE.replaceAll("HTTPS|UP|OUT_OF_SERVICE|FAILING", "LATER")));

    Instance registeredAgain = read.withRegistration(instance.registration());
    assertThat(text(registeredAgain)).contains("\"HTTPS\"", "\"UP\"", "\"override\":\"LATER\"");
    assertThat(registeredAgain.withOverride(Status.OUT_OF_SERVICE).withHealth(Health.FAILING))
        .isEqualTo(instance);
  }

  @Test
  void aReportCarriesTheUnknownFieldsOfTheOneItReplaces() {
    String later =
        LATER_REPORT.replace("7}]", "7,\"cause\":\"x\"}]").replace(":true}", ":true,\"later\":1}");
    GatewayReport report = Values.decodeReport(ByteString.copyFromUtf8(later));

    assertThat(Values.encode(report, ByteString.copyFromUtf8(later)).toStringUtf8())
        .isEqualTo(later);
    assertThat(Values.encode(report, ByteString.copyFromUtf8("{}")).toStringUtf8())
        .isEqualTo(LATER_REPORT);
  }

  private static String text(Instance instance) {
    return Values.encode(instance).toStringUtf8();
  }

  @Test
  void aCanaryIsStoredAndReadWhole() {
    String stored =
        """
        {"installation":"one","route":"team/pay",\
        "verdicts":[{"version":"v1","passed":true,"listed":false,"reason":"Fine."}],\
        "candidate":{"version":"v2","step":1,"steps":2,"percent":5,"beganMillis":1000},\
        "reason":"Running.","sinceMillis":2000}\
        """;
    Canary canary =
        new Canary(
            "one",
            "team/pay",
            List.of(new Canary.Verdict("v1", true, false, "Fine.")),
            new Canary.Candidate("v2", 1, 2, 5, Instant.ofEpochSecond(1)),
            "Running.",
            Instant.ofEpochSecond(2));

    assertThat(Keys.canary("pay")).isEqualTo("/rollcall/v1/canaries/pay");
    assertThat(StoredCanary.encode(canary).toStringUtf8()).isEqualTo(stored);
    assertThat(StoredCanary.decode(ByteString.copyFromUtf8(stored))).isEqualTo(canary);
  }

  @Test
  void aPodsTemplateIsAFieldOfItsOwn() {
    Instance pod =
        instance.withRegistration(
            instance
                .registration()
                .withExtras(Map.of())
                .withOwner(new Owner("Pod a/b", "u", "one", "7d9f8b6c5d")));

    assertThat(Values.encode(pod).toStringUtf8()).contains("\"template\":\"7d9f8b6c5d\"");
    assertThat(Values.decodeInstance(key, Values.encode(pod)).trialVersion())
        .isEqualTo("7d9f8b6c5d");
  }
}
