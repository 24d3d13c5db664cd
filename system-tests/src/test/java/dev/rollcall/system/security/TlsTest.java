package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TlsTest {
  private final Path folder = Project.folder("tls");
  private final String certificate = folder.resolve("tls.crt").toString();
  private final String key = folder.resolve("tls.key").toString();

  /** One self-signed certificate serves as authority, server and client. */
  @BeforeEach
  void makeCertificate() {
    Certificates.install(Certificates.make("test"), folder);
  }

  @Test
  void theStarterReachesATlsRegistryThatReachesEtcdWithACertificateAndAPassword() {
    try (Etcd etcd =
        new Etcd(
            "--cert-file",
            certificate,
            "--key-file",
            key,
            "--trusted-ca-file",
            certificate,
            "--client-cert-auth",
            "--bcrypt-cost",
            "4")) {
      String url = etcd.url().replace("http", "https");
      for (String command :
          List.of("user add root:secret", "user grant-role root root", "auth enable")) {
        eventually(
            () ->
                Shell.run(
                    "sh",
                    "-c",
                    "etcdctl --endpoints $0 --cacert $1 --cert $1 --key $2 " + command,
                    url,
                    certificate,
                    key));
      }
      try (Server registry =
              Server.registry(
                  url,
                  "--rollcall.etcd.ca-file=" + certificate,
                  "--rollcall.etcd.cert-file=" + certificate,
                  "--rollcall.etcd.key-file=" + key,
                  "--rollcall.etcd.username=root",
                  "--rollcall.etcd.password=secret",
                  "--server.ssl.certificate=" + certificate,
                  "--server.ssl.certificate-private-key=" + key);
          Server demo =
              Server.start(
                  "examples/policy-service",
                  "--rollcall.url=" + registry.url().replace("http", "https"),
                  "--rollcall.instance.id=a",
                  "--rollcall.ssl-bundle=registry",
                  "--spring.ssl.bundle.pem.registry.truststore.certificate=" + certificate)) {
        String heartbeat =
            registry.url().replace("http", "https")
                + Api.path("policy-service", "a")
                + "/heartbeat";
        eventually(() -> demo.api().get("/ready").expect(200));
        curl("-X", "PUT", heartbeat);

        // A restart forgets the token that the password was traded for.
        etcd.process().kill();
        etcd.process().start();
        eventually(() -> curl("-X", "PUT", heartbeat));
        assertThat(registry.process().log()).doesNotContain("secret");
      }
    }
  }

  @Test
  void theGatewayServesHttpsAndLoadsARenewedCertificate() {
    Stack stack = Stack.shared();
    String address = "127.0.0.1:" + Project.freePort();
    try (Backend backend = new Backend("a");
        Gateway gateway =
            new Gateway(
                stack.upstreams,
                Map.of("GATEWAY_TLS_DIR", folder.toString(), "GATEWAY_TLS_LISTEN", address))) {
      stack.api.register("secured", backend);
      eventually(
          () ->
              assertThat(curl("https://" + address + "/secured/"))
                  .contains("\"x-forwarded-proto\":\"https\""));

      makeCertificate();
      eventually(() -> curl("https://" + address + "/secured/"));
      gateway.fresh("/secured/").expect(200);
    }
  }

  @Test
  void theAdminPortCannotBeReachedThroughARoute() {
    Stack stack = Stack.shared();
    stack.api.register("sneaky", "a", URI.create(stack.gateway.adminUrl()).getPort());

    eventually(() -> stack.gateway.fresh("/sneaky/status").expect(403));
  }

  private String curl(String... arguments) {
    return Shell.run(
        Map.of(),
        Stream.concat(Stream.of("curl", "-fsS", "--cacert", certificate), Stream.of(arguments))
            .toList());
  }
}
