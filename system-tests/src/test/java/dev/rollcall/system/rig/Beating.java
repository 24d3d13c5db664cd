package dev.rollcall.system.rig;

import dev.rollcall.client.InstanceSpec;
import dev.rollcall.client.Registration;
import dev.rollcall.client.Rollcall;
import java.time.Duration;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import reactor.netty.http.server.HttpServer;

/** A backend with a Java client of its own that sends its heartbeats. */
public final class Beating implements AutoCloseable {
  /** Each of many clients would report each outage. */
  private static final Logger CLIENT_LOG = Logger.getLogger(Rollcall.class.getName());

  public final Backend backend;
  public final Registration registration;
  private final Rollcall client;
  private volatile boolean silent;
  private volatile long lastRequestNanos;

  public Beating(String service, String id, List<String> registryUrls, String token) {
    CLIENT_LOG.setLevel(Level.OFF);
    // The system can hand out a dead instance's port again, while the gateway still sends there.
    backend = new Backend(id, HttpServer.create().host("127.0.0.1").port(Project.freePort()));
    Rollcall.Builder builder =
        Rollcall.builder().drainTimeout(Duration.ZERO).token(() -> beforeRequest(token));
    registryUrls.forEach(builder::url);
    client = builder.build();
    registration =
        client.register(InstanceSpec.builder(service, "127.0.0.1", backend.port()).id(id).build());
  }

  public String id() {
    return backend.id();
  }

  /** Its client sends nothing more, not even a delete. */
  public void fallSilent() {
    silent = true;
  }

  public Duration sinceLastHeartbeat() {
    return Duration.ofNanos(System.nanoTime() - lastRequestNanos);
  }

  /** Ends like a killed process. */
  @Override
  public void close() {
    fallSilent();
    backend.close();
    client.close();
  }

  private String beforeRequest(String token) {
    if (silent) {
      throw new IllegalStateException("silent on purpose");
    }
    lastRequestNanos = System.nanoTime();
    return token;
  }
}
