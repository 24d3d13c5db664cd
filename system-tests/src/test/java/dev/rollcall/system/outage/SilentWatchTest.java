package dev.rollcall.system.outage;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.figure;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Relay;
import dev.rollcall.system.rig.Server;
import dev.rollcall.system.rig.Shell;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** nginx stands before etcd, and sends its watches through a relay and everything else directly. */
class SilentWatchTest {
  private final int port = Project.freePort();
  @AutoClose private final Etcd etcd = new Etcd();
  @AutoClose private final Relay watches = new Relay(etcd.url());
  @AutoClose private final Child splitter = startSplitter();

  @AutoClose
  private final Server registry = Server.registry("http://127.0.0.1:" + port).awaitReady();

  @Test
  void aSilentWatchMakesTheMirrorStaleAndWritesElsewhereDoNot() {
    Api api = registry.api();
    eventually(() -> api.register("pay", "a", 80));
    List<String> events = api.lines("/v1/watch?service=pay");
    throughout(ofSeconds(6), () -> etcd.put("/elsewhere", "x"));
    assertThat(splitter.handle().isAlive()).as(splitter.log()).isTrue();
    assertThat(events).contains("event: synced").doesNotContain("event: stale");

    watches.swallowAnswers();
    etcd.ctl("del", Etcd.instanceKey("pay", "a"));

    figure(
        "a silent watch to stale", eventually(() -> assertThat(events).contains("event: stale")));
    eventually(() -> assertThat(api.ids("pay")).isEmpty());
  }

  private Child startSplitter() {
    Path folder = Project.folder("splitter");
    String temporary =
        Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
            .map(kind -> kind + "_temp_path temp;")
            .collect(joining(" "));
    Path file =
        Project.write(
            folder.resolve("nginx.conf"),
            """
                  daemon off;
            master_process off;
            user %s;
                  pid nginx.pid;
                  error_log stderr;
                  events {}
                  http {
                    access_log off;
                    %s
                    server {
                      listen 127.0.0.1:%d http2;
                      location / { grpc_pass %s; }
                      location /etcdserverpb.Watch/ { grpc_pass %s; }
                    }
                  }
            """
                .formatted(
                    Shell.run("sh", "-c", "echo $(id -un) $(id -gn)").strip(),
                    temporary,
                    port,
                    URI.create(etcd.url()).getAuthority(),
                    URI.create(watches.url()).getAuthority()));
    return new Child(
        "splitter",
        Map.of(),
        List.of(
            Project.program("nginx"),
            "-p",
            folder.toString(),
            "-c",
            file.toString(),
            "-e",
            "stderr"));
  }
}
