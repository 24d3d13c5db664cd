package dev.rollcall.controller.confirm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollcall.controller.platform.Gateways;
import dev.rollcall.core.time.SteadyClock;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class GatewayPollerTest {
  private final GatewayPoller poller = new GatewayPoller(SteadyClock.start());

  @AutoClose("disposeNow")
  private final DisposableServer sound =
      admin(Mono.just("{\"generation\": 7, \"lingerMillis\": 0, \"cuts\": 0, \"leftOut\": 0}"));

  @AutoClose("disposeNow")
  private final DisposableServer frozen = admin(Mono.never());

  @Test
  void aGatewayThatDoesNotAnswerHoldsUpNoOthersPolls() {
    Map<String, Gateways.Gateway> both =
        Map.of("sound", at(sound, false), "frozen", at(frozen, false));
    Map<Poll, Set<Poll>> soundByFrozen = new HashMap<>();

    await()
        .pollInterval(ofMillis(1))
        .atMost(ofMinutes(1))
        .until(
            () -> {
              Map<String, Poll> polls = poller.poll(both);
              Set<Poll> meanwhile =
                  soundByFrozen.computeIfAbsent(polls.get("frozen"), first -> new HashSet<>());
              meanwhile.add(polls.get("sound"));
              return meanwhile.stream().filter(poll -> poll.reading() != null).count() >= 3;
            });
  }

  @Test
  void anOverdueGatewayCountsOnlyUntilItFailsToAnswer() {
    Map<String, Gateways.Gateway> all =
        Map.of("ending", at(sound, true), "lost", at(frozen, true), "frozen", at(frozen, false));

    assertThat(poller.poll(all)).containsKeys("lost", "frozen");
    await()
        .atMost(ofMinutes(1))
        .untilAsserted(() -> assertThat(poller.poll(all)).containsOnlyKeys("ending", "frozen"));
  }

  private static Gateways.Gateway at(DisposableServer server, boolean overdue) {
    return new Gateways.Gateway(URI.create("http://127.0.0.1:" + server.port()), overdue);
  }

  private static DisposableServer admin(Mono<String> body) {
    return HttpServer.create()
        .host("127.0.0.1")
        .handle((request, response) -> response.sendString(body))
        .bindNow();
  }
}
