package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.GatewayReport;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Revision;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
          Instant.ofEpochSecond(1));

  @Test
  void anInstanceIsStoredAndReadWhole() {
    assertThat(Keys.instance(key).toString(UTF_8)).isEqualTo(KEY);
    assertThat(Keys.asInstance(Keys.bytes(KEY))).contains(key);
    assertThat(Values.encode(instance).toString(UTF_8)).isEqualTo(INSTANCE);
    assertThat(Values.decodeInstance(key, Keys.bytes(INSTANCE))).isEqualTo(instance);
  }

  @Test
  void aFieldFromALaterReleaseIsSkipped() {
    assertThat(
            Values.decodeInstance(key, Keys.bytes(INSTANCE.replaceFirst("\\{", "{\"later\":[1],"))))
        .isEqualTo(instance);
  }

  @Test
  void theGatewayReportIsStoredAndReadWhole() {
    GatewayReport report =
        new GatewayReport(
            9, new Revision("e1", 7), List.of(new GatewayReport.Gateway("g", true, 8, 7)));

    assertThat(Values.encode(report).toString(UTF_8)).isEqualTo(REPORT);
    assertThat(Values.decodeReport(Keys.bytes(REPORT))).isEqualTo(report);
  }
}
