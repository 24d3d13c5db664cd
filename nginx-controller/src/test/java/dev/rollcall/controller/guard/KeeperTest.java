package dev.rollcall.controller.guard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.controller.health.Outcome;
import dev.rollcall.controller.health.Prober;
import dev.rollcall.core.catalog.Doubt;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What counts as an answer, from a real server that is well but fails its health check. */
class KeeperTest {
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

  private final Keeper keeper =
      new Keeper(null, new Prober(), () -> Instant.EPOCH, new SimpleMeterRegistry());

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
  void theHealthCheckDecidesExceptInAnOutage(Doubt cause, String check, boolean answers) {
    Instance instance = withCheck(check);
    Case subject = new Case(instance, Instant.EPOCH);
    subject.see(instance, true, Instant.EPOCH, Instant.EPOCH);

    await()
        .untilAsserted(
            () -> {
              keeper.take(Step.PROBE, instance, cause).block().accept(subject);
              assertThat(subject.isAnswering()).isEqualTo(answers);
            });
  }

  @ParameterizedTest
  @CsvSource({"HTTP, PASSED", "TCP, PASSED", "GRPC, FAILED"})
  void withNoCheckAnInstanceMustReplyInItsOwnProtocol(Protocol protocol, Outcome outcome) {
    Endpoint endpoint = new Endpoint(protocol, Scheme.HTTP, "a", "127.0.0.1", SERVER.port());

    assertThat(new Prober().anyReply(endpoint, ofSeconds(30)).block()).isEqualTo(outcome);
  }

  private static Instance withCheck(String path) {
    Instance plain = Instances.at("pay", "a", "127.0.0.1", SERVER.port());
    HealthCheck check = path == null ? null : new HealthCheck(path, 2, 3);
    return plain.withRegistration(
        new Registration(
            plain.endpoint(), Lifetime.ofTtl(10), Status.UP, Traits.DEFAULT, check, Map.of()));
  }
}
