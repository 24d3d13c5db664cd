package dev.rollcall.system.upgrade;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Http;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Keys and files as release 0.1.0 left them. Never change the samples. */
class FirstReleaseTest {
  private static final String RECORD =
      """
      {"scheme":"HTTP","host":"pay.test","address":"127.0.0.1","port":%d,"ttlSeconds":600,"resumeSeconds":600,\
      "status":"UP","weight":3,"zone":"east","version":"v2","metadata":{"tier":"gold"},\
      "override":"UP","health":"UNCHECKED","registeredAtMillis":1000}\
      """;

  @Test
  void whatItStoredOpensWhole() {
    Etcd etcd = new Etcd();
    try (Backend backend = new Backend("a")) {
      String record = RECORD.formatted(backend.port());
      eventually(() -> etcd.put("/rollcall/v1/epoch", "0123456789abcdef"));
      String lease = Splitter.on(' ').splitToList(etcd.ctl("lease", "grant", "600")).get(1);
      etcd.ctl("put", "--lease", lease, Etcd.instanceKey("pay", "a"), record);
      etcd.put("/rollcall/v1/controllers/old", "");
      etcd.put(
          "/rollcall/v1/gateways",
          "{\"epoch\":\"0123456789abcdef\",\"confirmed\":2,\"publishedGeneration\":9,\"gateways\":[]}");

      try (Stack stack = new Stack(List.of(etcd))) {
        stack.gateway.fresh("/pay/").expect(200);
        stack.api.heartbeat("pay", "a").expect(204);
        etcd.ctl("lease", "revoke", lease);

        assertThat(etcd.instance("pay", "a")).isEqualTo(Http.JSON.readTree(record));
        assertThat(stack.api.get(Api.path("pay", "a")).body())
            .contains("\"weight\":3", "\"tier\":\"gold\"", "\"override\":\"UP\"");
      }
    }
  }
}
