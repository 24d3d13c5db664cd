package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An nginx with a hand-written configuration. */
public record PlainNginx(Child process, int port) implements AutoCloseable {
  /** Answers every request at once. */
  public static PlainNginx instance() {
    return start(1, "", "location / { return 200 ok; }");
  }

  /** What an operator would write for one service, with as many workers as the gateway has. */
  public static PlainNginx proxyTo(PlainNginx instance) {
    return start(
        2,
        "upstream page { server 127.0.0.1:%d; keepalive 64; }".formatted(instance.port),
        """
        location / {
          proxy_pass http://page;
          proxy_http_version 1.1;
          proxy_set_header Connection "";
          proxy_set_header Host $host;
          proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
          proxy_set_header X-Forwarded-Proto $scheme;
        }
        """);
  }

  /** Sends each request to the next server, and on to another if one refuses the connection. */
  public static PlainNginx roundRobin(List<Integer> ports) {
    return start(
        1,
        ports.stream()
            .map(port -> "server 127.0.0.1:" + port + " max_fails=0;")
            .collect(joining(" ", "upstream all { ", " keepalive 256; }")),
        "location / { proxy_pass http://all; proxy_http_version 1.1; proxy_set_header Connection"
            + " ''; proxy_buffering off; }");
  }

  public String url() {
    return "http://127.0.0.1:" + port + "/";
  }

  @Override
  public void close() {
    process.close();
  }

  private static PlainNginx start(int workers, String upstream, String location) {
    int port = Project.freePort();
    Path folder = Project.folder("plain-nginx");
    Project.write(
        folder.resolve("nginx.conf"),
        """
        daemon off; pid nginx.pid; user %s; worker_processes %d;
        events { worker_connections 16384; }
        http {
          access_log off; keepalive_requests 100000;
          client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
          uwsgi_temp_path uwsgi; scgi_temp_path scgi;
          %s
          server { listen 127.0.0.1:%d; %s }
        }
        """
            .formatted(System.getProperty("user.name"), workers, upstream, port, location));
    List<String> command =
        List.of(Project.program("nginx"), "-p", folder + "/", "-e", "stderr", "-c", "nginx.conf");
    PlainNginx nginx = new PlainNginx(new Child("nginx", Map.of(), command), port);
    eventually(() -> Load.once(nginx.url()));
    return nginx;
  }
}
