package dev.rollcall.system.gateway;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Load;
import dev.rollcall.system.rig.Stack;
import dev.rollcall.system.rig.Wire;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The gateway behind a load balancer. 127.0.0.2 stands for one, and 127.0.0.3 for anyone else. */
class TrustTest {
  private static final String BALANCER = "127.0.0.2";
  private static final String STRANGER = "127.0.0.3";
  private static final String TRUSTED = " 127.0.0.2/32, 10.0.0.0/8";
  private static final List<String> SEEN = List.of("for", "proto", "host", "port");

  private static final Stack stack = Stack.shared();
  @AutoClose private static final Backend one = new Backend("one");
  @AutoClose private static final Backend two = new Backend("two");

  @BeforeAll
  static void register() {
    stack.api.register("behind", one);
    stack.api.register("behind", two);
    stack.declare(
        "behind", "{service: behind, balance: ClientAddressHash, rewriteRedirects: true}");
    eventually(() -> assertThat(stack.file()).contains(".route.behind"));
  }

  @Test
  void forwardedHeadersAreBelievedOnlyFromATrustedProxy() {
    try (Gateway gateway = start(Map.of("GATEWAY_TRUSTED_PROXIES", TRUSTED))) {
      assertThat(claims(() -> new Wire(BALANCER, gateway.url()))).isEqualTo(believed(BALANCER));
      assertThat(claims(() -> new Wire(STRANGER, gateway.url()))).isEqualTo(ignored(STRANGER));
      assertThat(claims(() -> new Wire(BALANCER, stack.gateway.url())))
          .isEqualTo(ignored(BALANCER));
    }
  }

  @Test
  void behindTheProxyProtocolBothThePeerAndTheAddressThatItNamesMustBeTrusted() {
    try (Gateway gateway =
        start(Map.of("GATEWAY_TRUSTED_PROXIES", TRUSTED, "GATEWAY_PROXY_PROTOCOL", " True"))) {
      BiFunction<String, String, Wire> via =
          (peer, source) ->
              new Wire(peer, gateway.url()).send("PROXY TCP4 " + source + " 10.0.0.1 1 80\n");

      assertThat(claims(() -> via.apply(BALANCER, "10.1.1.1"))).isEqualTo(believed("10.1.1.1"));
      assertThat(claims(() -> via.apply(BALANCER, "203.0.113.9")))
          .isEqualTo(ignored("203.0.113.9"));
      assertThat(claims(() -> via.apply(STRANGER, "10.1.1.1"))).isEqualTo(ignored(STRANGER));
      assertThatThrownBy(() -> Load.once(gateway.url() + "/behind/"))
          .hasMessageContaining("Connection");
    }
  }

  @Test
  void aRedirectToATrustedProxysHostAndPortGetsItsPrefixBack() {
    try (Gateway gateway = start(Map.of("GATEWAY_TRUSTED_PROXIES", TRUSTED))) {
      Function<String, String> redirectFor =
          sender ->
              new Wire(sender, gateway.url())
                  .get(
                      "/behind/redirect",
                      "Host: own.test",
                      "X-Forwarded-Host: shop.test",
                      "X-Forwarded-Port: 8443",
                      "To: https://shop.test:8443/login");

      assertThat(redirectFor.apply(BALANCER))
          .contains("Location: https://shop.test:8443/behind/login");
      assertThat(redirectFor.apply(STRANGER)).contains("Location: https://shop.test:8443/login");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "GATEWAY_TRUSTED_PROXIES, 10.0.0.0/33",
    "GATEWAY_TRUSTED_PROXIES, a;b",
    "GATEWAY_PROXY_PROTOCOL, v2",
    "GATEWAY_EXTRA_DIR, /no/such/folder",
    "GATEWAY_SHUTDOWN_TIMEOUT, soon",
    "GATEWAY_OLD_WORKER_MEMORY, 512"
  })
  void aBadSettingEndsTheStartAndIsNamed(String name, String value) {
    try (Gateway gateway = new Gateway(stack.upstreams, Map.of(name, value))) {
      assertThat(gateway.process().awaitExit()).isOne();
      assertThat(gateway.process().log()).contains(name + " must be", value);
    }
  }

  @Test
  void behindATrustedProxyACallersOwnSpellingIsNotBelieved() {
    try (Gateway gateway = start(Map.of("GATEWAY_TRUSTED_PROXIES", TRUSTED))) {
      String answer =
          new Wire(BALANCER, gateway.url())
              .get(
                  "/behind/",
                  "Host: own.test",
                  "X_Forwarded_For: forged",
                  "X_Forwarded_Host: forged",
                  "X_Forwarded_Proto: forged",
                  "X_Forwarded_Port: forged",
                  "X-Forwarded-For: 198.51.100.1",
                  "X-Forwarded-Host: shop.test",
                  "X-Forwarded-Proto: https",
                  "X-Forwarded-Port: 443");

      assertThat(Wire.json(answer).toString())
          .contains("\"x-forwarded-host\":\"own.test\"")
          .doesNotContain("forged");
    }
  }

  private static Gateway start(Map<String, String> settings) {
    return new Gateway(stack.upstreams, settings).caughtUpWith(stack);
  }

  private static String believed(String sender) {
    return "[198.51.100.0, 10.2.2.2, " + sender + ", https, shop.test, 443] spread over 2";
  }

  private static String ignored(String sender) {
    return "[198.51.100.0, 10.2.2.2, " + sender + ", http, own.test, ] spread over 1";
  }

  /** What an instance sees, and over how many instances the hash spreads 30 claimed callers. */
  private static String claims(Supplier<Wire> connect) {
    List<JsonNode> answers =
        IntStream.range(0, 30)
            .mapToObj(
                caller ->
                    Wire.json(
                        connect
                            .get()
                            .get(
                                "/behind/",
                                "Host: own.test",
                                "X-Forwarded-For: 198.51.100." + caller + ", 10.2.2.2",
                                "X-Forwarded-Proto: https",
                                "X-Forwarded-Host: shop.test",
                                "X-Forwarded-Port: 443")))
            .toList();
    return SEEN.stream()
            .map(name -> answers.get(0).path("x-forwarded-" + name).asString(""))
            .toList()
        + " spread over "
        + answers.stream().map(answer -> answer.path("instance")).distinct().count();
  }
}
