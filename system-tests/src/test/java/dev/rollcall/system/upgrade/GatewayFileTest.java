package dev.rollcall.system.upgrade;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Released;
import dev.rollcall.system.rig.Stack;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The release's gateway with today's file. UpgradeTest has the reverse. */
@Tag("long")
class GatewayFileTest {
  @AutoClose private final Backend backend = new Backend("a");

  @Test
  void theReleasesGatewayServesAFileThatUsesEveryNewField() {
    Stack stack = Stack.shared();
    stack.api.register("newest", backend, "'version': 'v2', 'host': 'pay.test'");
    stack.api.register(
        "newest-grpc",
        "a",
        Project.freePort(),
        "'protocol': 'grpc', 'scheme': 'https', 'host': 'pay.test'");
    stack.declare(
        "newest",
        "{service: newest, balance: ClientAddressHash, rewriteRedirects: true, split: [{version:"
            + " v1, percent: 100}], pins: [{cookie: a, equals: b, version: v2}]}");
    stack.api.register("newest-guarded", backend);
    stack.api.register("newest-policy", backend);
    stack.declare(
        "newest-guarded",
        "{service: newest-guarded, auth: {service: newest-policy, path: /, responseHeaders:"
            + " X-User}}");
    stack.enforce(
        "newest-policy",
        "{service: newest-policy, balance: Cookie, retry: {tries: 2}, cors: {origins: '*'},"
            + " rateLimit: {perSecond: 9, header: Key}}");
    eventually(() -> assertThat(stack.file()).contains(".pin0.newest", "grpcs://", "syslog:"));

    try (Gateway released =
        new Gateway(Released.root(), stack.upstreams, Map.of()).caughtUpWith(stack)) {
      released.fresh("/newest/").expect(503);
      released.fresh("/newest/", "Cookie", "a=b").expect(200);
      released.fresh("/newest-policy/").expect(200);
      assertThat(released.fresh("/newest-guarded/").expect(503).body()).contains("refused-auth");
    }
  }
}
