package dev.rollcall.core.catalog;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An instance's request to be probed; {@code threshold} failures in a row take it out of traffic.
 *
 * @param path means nothing unless the type is HTTP
 * @param port null for the instance's own
 * @param service for gRPC; null for the server as a whole
 */
public record HealthCheck(
    Protocol type,
    String path,
    int intervalSeconds,
    int threshold,
    @Nullable Integer port,
    @Nullable String service) {
  public static final int DEFAULT_INTERVAL_SECONDS = 2;
  public static final int DEFAULT_THRESHOLD = 3;

  private static final Pattern PATH =
      Pattern.compile("/(?:[\\w.~!$&'()*+,;=:@/?-]|%\\p{XDigit}{2})*");

  public HealthCheck {
    Limits.requireLabel("healthCheck.path", path);
    if (!PATH.matcher(path).matches()) {
      throw new InvalidInputException("healthCheck.path", "must be a URL path, such as /ready");
    }
    Limits.requireBetween("healthCheck.intervalSeconds", intervalSeconds, 1, 3600);
    Limits.requireBetween("healthCheck.threshold", threshold, 1, 100);
    if (port != null) {
      Limits.requireBetween("healthCheck.port", port, 1, 65_535);
    }
    Limits.requireLabel("healthCheck.service", service);
  }

  public HealthCheck(String path, int intervalSeconds, int threshold) {
    this(Protocol.HTTP, path, intervalSeconds, threshold, null, null);
  }

  /** Where probes of an instance go. */
  public Endpoint targetOn(Endpoint own) {
    return port == null
        ? own
        : new Endpoint(
            own.protocol(), own.scheme(), own.host(), own.address(), port, own.tlsName());
  }
}
