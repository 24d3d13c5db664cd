package dev.rollcall.api.eureka.bridge;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.catalog.MemoryCatalog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The bridge's calls, as a stand-in for Eureka sees them. BridgeTest has a real one. */
class OldEurekaTest {
  private final List<String> calls = new CopyOnWriteArrayList<>();

  @AutoClose("disposeNow")
  private final DisposableServer server =
      HttpServer.create()
          .host("127.0.0.1")
          .handle(
              (request, response) -> {
                calls.add(request.method() + " " + request.uri());
                int status =
                    request.uri().startsWith("/broken")
                        ? 503
                        : request.method().name().equals("POST") ? 204 : 200;
                return request
                    .receive()
                    .then()
                    .then(
                        response
                            .status(status)
                            .sendString(Mono.just("{\"applications\": {}}"))
                            .then());
              })
          .bindNow();

  private final String base = "127.0.0.1:" + server.port();

  @Test
  void aListOfServersIsReadAsEurekasClientsTakeIt() throws InterruptedException {
    OldEureka eureka =
        new OldEureka("http://user:a,b@%1$s/broken/ , HTTP://%1$s/eureka/,".formatted(base));

    assertThatThrownBy(eureka::all)
        .hasMessageContaining(base + "/broken answers with the status 503");
    eureka.useNextServer();
    eureka.all();
    eureka.all();

    assertThat(calls)
        .containsExactly("GET /broken/apps/", "GET /eureka/apps/", "GET /eureka/apps/");
  }

  @Test
  void anExportedInstanceIsRenewedTwiceAMinuteAsByAClient() throws InterruptedException {
    MemoryCatalog catalog = new MemoryCatalog();
    ManualClock clock = new ManualClock();
    Exporter exporter = new Exporter(new OldEureka("http://" + base), clock);
    catalog.put(Instances.at("pay", "a"));

    for (int round = 0; round <= 30; round++) {
      exporter.follow(catalog.snapshot().services(), List.of(), () -> {});
      clock.advance(ofSeconds(2));
    }

    assertThat(calls).containsExactly("POST /apps/PAY", "PUT /apps/PAY/a", "PUT /apps/PAY/a");
  }
}
