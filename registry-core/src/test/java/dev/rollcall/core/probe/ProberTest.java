package dev.rollcall.core.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What counts as an answer, from a real server that is well but fails its health check. */
class ProberTest {
  private static final DisposableServer SERVER =
      HttpServer.create()
          .host("127.0.0.1")
          .port(0)
          .handle(
              (request, response) ->
                  switch (request.uri()) {
                    case "/passes" -> response.send();
                    case "/hangs" -> Mono.never();
                    default -> response.status(503).send();
                  })
          .bindNow();

  private final Prober prober = new Prober();

  @AfterAll
  static void stop() {
    SERVER.disposeNow();
  }

  @ParameterizedTest
  @CsvSource({
    "SERVICE, /passes, true",
    "SERVICE, /fails, false",
    "SERVICE, /hangs, false",
    "SERVICE, , true",
    "REGISTRY, /fails, true",
    "ETCD, /hangs, true"
  })
  void theHealthCheckDecidesExceptInAnOutage(KeepReason cause, String check, boolean answers) {
    await()
        .untilAsserted(
            () ->
                assertThat(
                        prober.answers(withCheck(check), cause.isOutage()).block()
                            == Outcome.PASSED)
                    .isEqualTo(answers));
  }

  @ParameterizedTest
  @CsvSource({"HTTP, PASSED", "TCP, PASSED", "GRPC, FAILED"})
  void withNoCheckAnInstanceMustReplyInItsOwnProtocol(Protocol protocol, Outcome outcome) {
    Endpoint endpoint = new Endpoint(protocol, Scheme.HTTP, "a", "127.0.0.1", SERVER.port());

    await()
        .untilAsserted(
            () ->
                assertThat(
                        prober
                            .answers(
                                Instances.of("pay", "a", endpoint, Status.UP, Traits.DEFAULT),
                                false)
                            .block())
                    .isEqualTo(outcome));
  }

  private static Instance withCheck(String path) {
    Instance plain = Instances.at("pay", "a", "127.0.0.1", SERVER.port());
    HealthCheck check = path == null ? null : new HealthCheck(path, 2, 3);
    return plain.withRegistration(
        new Registration(
            plain.endpoint(), Lifetime.ofTtl(10), Status.UP, Traits.DEFAULT, check, Map.of()));
  }
}
