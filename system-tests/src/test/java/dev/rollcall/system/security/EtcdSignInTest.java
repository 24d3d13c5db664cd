package dev.rollcall.system.security;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Certificates;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** How the programs prove who they are to an etcd of the operator's own. */
class EtcdSignInTest {
  private static final int TOKEN_SECONDS = 2;

  @ParameterizedTest
  @CsvSource({"rsa:2048, RSA PRIVATE KEY", "ec -pkeyopt ec_paramgen_curve:P-256, EC PRIVATE KEY"})
  void aClientKeyIsReadAsKubeadmAndCertManagerWriteIt(String kind, String heading) {
    Path pair = Certificates.make("client", kind);
    String certificate = pair.resolve("tls.crt").toString();
    String key = pair.resolve("tls.key").toString();
    String traditional = Shell.run(Project.program("openssl"), "pkey", "-traditional", "-in", key);
    assertThat(traditional).contains("BEGIN " + heading);

    try (Etcd etcd =
            new Etcd(
                "--cert-file",
                certificate,
                "--key-file",
                key,
                "--trusted-ca-file",
                certificate,
                "--client-cert-auth");
        Server registry =
            Server.registry(
                etcd.url().replace("http", "https"),
                "--rollcall.etcd.ca-file=" + certificate,
                "--rollcall.etcd.cert-file=" + certificate,
                "--rollcall.etcd.key-file="
                    + Project.write(pair.resolve("client.key"), traditional))) {
      registry.awaitReady().api().register("signed-in", "a", 80).expect(201);
    }
  }

  @Test
  void noHeartbeatFailsWhenTokensExpire() {
    Path pair = Certificates.make("jwt");
    String jwt =
        "jwt,priv-key=%s,sign-method=RS256,ttl=%ds"
            .formatted(pair.resolve("tls.key"), TOKEN_SECONDS);
    try (Etcd etcd = new Etcd("--auth-token", jwt, "--bcrypt-cost", "4")) {
      List.of(
              "user add root:secret",
              "user grant-role root root",
              "role add rollcall",
              "role grant-permission rollcall --prefix readwrite /rollcall/",
              "user add rollcall:secret",
              "user grant-role rollcall rollcall",
              "auth enable")
          .forEach(command -> eventually(() -> etcd.ctl(command.split(" "))));

      try (Server registry =
          Server.registry(
              etcd.url(), "--rollcall.etcd.username=rollcall", "--rollcall.etcd.password=secret")) {
        Api api = registry.awaitReady().api();
        List<String> ids = IntStream.range(0, 16).mapToObj(number -> "i" + number).toList();
        ids.forEach(id -> eventually(() -> api.register("renewed", id, 80, "'ttlSeconds': 4")));

        throughout(
            ofSeconds(4 * TOKEN_SECONDS),
            () ->
                Flux.fromIterable(ids)
                    .flatMap(
                        id ->
                            Mono.fromCallable(() -> api.heartbeat("renewed", id).expect(204))
                                .subscribeOn(Schedulers.boundedElastic()))
                    .blockLast());
      }
    }
  }
}
