package dev.rollcall.client;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Rollcall}. */
final class HttpRollcall implements Rollcall {
  private final Transport transport;
  private final Duration drainTimeout;
  private final WatchedServices watched;
  private final Set<Registration> registrations = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private volatile @Nullable List<String> lastServices;

  HttpRollcall(Transport transport, Duration drainTimeout) {
    this.transport = transport;
    this.drainTimeout = drainTimeout;
    this.watched = new WatchedServices(transport);
  }

  @Override
  public Registration register(InstanceSpec instance) {
    if (closed) {
      throw new IllegalStateException("This client is closed");
    }
    HttpRegistration registration =
        new HttpRegistration(transport, instance, drainTimeout, registrations::remove);
    registrations.add(registration);
    registration.start();
    return registration;
  }

  @Override
  public List<Instance> instances(String service) {
    try {
      return instancesAsync(service).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RollcallException cause ? cause : e;
    }
  }

  @Override
  public CompletableFuture<List<Instance>> instancesAsync(String service) {
    return watched.instances(service);
  }

  @Override
  public Optional<Instance> choose(String service) {
    return Chooser.choose(instances(service), null, ThreadLocalRandom.current());
  }

  @Override
  public Optional<Instance> choose(String service, String preferredZone) {
    return Chooser.choose(instances(service), preferredZone.strip(), ThreadLocalRandom.current());
  }

  @Override
  public List<String> services() {
    try {
      List<String> names = fetchServices();
      lastServices = names;
      return names;
    } catch (RollcallException e) {
      // Spring Cloud's health indicator calls this, and an outage must not make every caller
      // unhealthy.
      return Optional.ofNullable(lastServices).orElseThrow(() -> e);
    }
  }

  private List<String> fetchServices() {
    try {
      HttpResponse<String> response =
          transport.send("GET", "/v1/services", null, Transport.TIMEOUT);
      if (response.statusCode() != 200) {
        throw Transport.refusal(response);
      }
      return Transport.objects(Transport.parse(response.body()), "services")
          .map(each -> each.getString("name", ""))
          .toList();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RollcallException("Interrupted while asking the registry", e);
    }
  }

  /** Drains side by side, so that many registrations take no longer than one. */
  @Override
  public void close() {
    closed = true;
    List<CompletableFuture<Void>> drains =
        registrations.stream()
            .map(
                each ->
                    CompletableFuture.runAsync(
                        each::close, drain -> new Thread(drain, "rollcall-drain").start()))
            .toList();
    drains.forEach(CompletableFuture::join);
    watched.close();
  }
}
