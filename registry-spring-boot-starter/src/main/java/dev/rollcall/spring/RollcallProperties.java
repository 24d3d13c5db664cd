package dev.rollcall.spring;

import java.io.File;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The starter's settings.
 *
 * @param enabled Whether to use Rollcall when a URL is set.
 * @param url The registry's URL, or several with commas between them.
 * @param token The token to send, if the registry asks for one.
 * @param tokenFile A file whose first line is the token. Read on each request, so it can rotate.
 * @param sslBundle The SSL bundle that says whom to trust for an https URL.
 * @param drainTimeout How long shutdown waits for the gateways to stop sending requests.
 * @param instance How this application registers.
 */
@ConfigurationProperties("rollcall")
record RollcallProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue List<String> url,
    @Nullable String token,
    @Nullable File tokenFile,
    @Nullable String sslBundle,
    @DefaultValue("15s") @DurationUnit(ChronoUnit.SECONDS) Duration drainTimeout,
    @DefaultValue Self instance) {

  /**
   * This application as an instance.
   *
   * @param register Whether to register. Turn it off to only look up other services.
   * @param readyAfterRegistration Whether to stay unready until the registry has accepted this
   *     application once. Unset, it stays unready while the registry refuses it, but not while the
   *     registry is out of reach.
   * @param service The service's name. Defaults to spring.application.name.
   * @param id The instance's id. Defaults to host:port.
   * @param host Where others reach this application. Defaults to server.address, or else to the
   *     address from which it reaches the registry.
   * @param port The port that others use. Defaults to the web server's.
   * @param protocol http, grpc or tcp. Defaults to http.
   * @param scheme http or https. Defaults to the web server's.
   * @param tlsName The name that the gateway verifies its certificate for. Defaults to the host.
   * @param ttl How long the instance outlives its last heartbeat.
   * @param weight Its share of traffic.
   * @param zone Its zone.
   * @param version Its version, which routes can split traffic by.
   * @param metadata Anything else that callers should know.
   * @param healthCheck A check for the controller to run.
   */
  record Self(
      @DefaultValue("true") boolean register,
      boolean readyAfterRegistration,
      @Nullable String service,
      @Nullable String id,
      @Nullable String host,
      @Nullable Integer port,
      @Nullable String protocol,
      @Nullable String scheme,
      @Nullable String tlsName,
      @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS) Duration ttl,
      @DefaultValue("1") int weight,
      @Nullable String zone,
      @Nullable String version,
      @DefaultValue Map<String, String> metadata,
      @DefaultValue Check healthCheck) {}

  /**
   * A health check.
   *
   * @param type http, grpc or tcp. The last two need no path.
   * @param path The path to probe. Without one there is no check of the type http.
   * @param port The port to probe, if it is not the instance's own.
   * @param service For the type grpc, the service to ask about.
   * @param interval The time between probes.
   * @param threshold How many failures in a row take the instance out of traffic.
   */
  record Check(
      @DefaultValue("http") String type,
      @Nullable String path,
      @Nullable Integer port,
      @Nullable String service,
      @DefaultValue("2s") @DurationUnit(ChronoUnit.SECONDS) Duration interval,
      @DefaultValue("3") int threshold) {}

  @Override
  public String toString() {
    return "Rollcall at " + url;
  }
}
