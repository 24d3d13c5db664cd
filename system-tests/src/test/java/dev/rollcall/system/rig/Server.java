package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;

import java.util.stream.Stream;

/** A registry, a controller or an example, with its port. */
public record Server(Child process, int port) implements AutoCloseable {
  public static Server start(String module, String... options) {
    return start(module, Project.freePort(), options);
  }

  public static Server start(String module, int port, String... options) {
    return new Server(
        Child.java(
            module, Stream.concat(Stream.of("--server.port=" + port), Stream.of(options)).toList()),
        port);
  }

  public static Server registry(String etcdUrls, String... options) {
    return start(
        "registry-api",
        Stream.concat(
                Stream.of(
                    "--rollcall.etcd.endpoints=" + etcdUrls,
                    "--rollcall.admission.allow-loopback=true"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public Api api() {
    return new Api(url());
  }

  public Server awaitReady() {
    eventually(() -> api().get("/actuator/health/readiness").expect(200));
    return this;
  }

  public double metric(String name) {
    return api()
        .get("/actuator/prometheus")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
        .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .reduce(Double::sum)
        .orElseThrow(() -> new AssertionError("No metric " + name));
  }

  @Override
  public void close() {
    process.close();
  }
}
