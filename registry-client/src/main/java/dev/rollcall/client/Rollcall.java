package dev.rollcall.client;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the registry. It is safe for many threads; a program needs one.
 *
 * <pre>{@code
 * try (Rollcall rollcall = Rollcall.builder().url("http://registry:8761").build()) {
 *   rollcall.register(InstanceSpec.builder("quotes", "10.0.1.11", 8080).build());
 *   URI policies = rollcall.choose("policy-service").orElseThrow().uri();
 * }
 * }</pre>
 */
public interface Rollcall extends AutoCloseable {
  /** Starts a builder. */
  static Builder builder() {
    return new Builder();
  }

  /**
   * Registers an instance and keeps it registered. Returns at once, also if the registry is down.
   */
  Registration register(InstanceSpec instance);

  /**
   * A service's routable instances, from memory. The first call for a service waits for the
   * registry; from then on the list follows changes, and stays as it is through an outage.
   *
   * @throws RollcallException if the registry has never answered for this service
   */
  List<Instance> instances(String service);

  /** As {@link #instances}, without blocking. */
  CompletableFuture<List<Instance>> instancesAsync(String service);

  /** Picks one of a service's instances at random, in proportion to their weights. */
  Optional<Instance> choose(String service);

  /** As {@link #choose(String)}, but from the given zone if it has an instance. */
  Optional<Instance> choose(String service, String preferredZone);

  /**
   * Asks the registry for the names of all services, or gives its last answer during an outage.
   *
   * @throws RollcallException if it has never answered
   */
  List<String> services();

  /** Closes each open registration, which waits for its drain, and then stops all lookups. */
  @Override
  void close();

  /** Configures a {@link Rollcall}. Only a URL is required. */
  final class Builder {
    private final List<URI> urls = new ArrayList<>();
    private Supplier<String> token = () -> "";
    private @Nullable SSLContext sslContext;
    private Duration drainTimeout = ofSeconds(15);

    private Builder() {}

    /** Adds one registry URL, or several with commas between them. They are tried in turn. */
    public Builder url(String url) {
      Arrays.stream(url.split(",", -1))
          .filter(each -> !each.isBlank())
          .map(Transport::parseUrl)
          .forEach(urls::add);
      return this;
    }

    /** Sets the token to send. */
    public Builder token(String token) {
      return token(() -> token);
    }

    /** Sets a source that is asked for the token on each request, so that it can rotate. */
    public Builder token(Supplier<String> token) {
      this.token = requireNonNull(token);
      return this;
    }

    /**
     * Sends a file's first line as the token. It is read for each request, since Kubernetes
     * replaces a projected token.
     */
    public Builder tokenFile(Path file) {
      requireNonNull(file);
      return token(() -> Transport.firstLine(file));
    }

    /** Sets whom to trust for https, in place of the JVM's default. */
    public Builder sslContext(SSLContext sslContext) {
      this.sslContext = requireNonNull(sslContext);
      return this;
    }

    /** Sets how long closing a registration waits for the gateways; 15 s by default. */
    public Builder drainTimeout(Duration drainTimeout) {
      this.drainTimeout = requireNonNull(drainTimeout);
      return this;
    }

    /** Builds the client. It contacts the registry only when it is first used. */
    public Rollcall build() {
      if (urls.isEmpty()) {
        throw new IllegalArgumentException("Give the registry's URL, such as http://registry:8761");
      }
      return new HttpRollcall(new Transport(urls, token, sslContext), drainTimeout);
    }
  }
}
