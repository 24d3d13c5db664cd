package dev.rollcall.controller.kubernetes.routes;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.rollcall.core.routes.RouteParser;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.AnyType;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A route as Kubernetes stores it. {@link RouteParser} checks the values. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ServiceRouteSpec(
    @Required @JsonPropertyDescription("The registered service that gets the requests.")
        String service,
    @JsonPropertyDescription(
            "The host names to match. With neither hosts nor paths, the route holds its service's"
                + " defaults.")
        @Nullable List<String> hosts,
    @JsonPropertyDescription("Path prefixes, matched on segment boundaries. The longest wins.")
        @Nullable List<String> paths,
    @JsonPropertyDescription("Whether to remove the matched prefix from the path.")
        @Nullable Boolean stripPrefix,
    @JsonPropertyDescription("The pools of gateways that serve it. Only default if left out.")
        @Nullable List<String> pools,
    @JsonPropertyDescription("How long an instance may stay silent, such as 30s.")
        @Nullable IntOrString timeout,
    @JsonPropertyDescription("The largest request body, such as 10Mi.")
        @Nullable IntOrString maxBodySize,
    @JsonPropertyDescription("RoundRobin, LeastConnections, ClientAddressHash or Cookie.")
        @Nullable String balance,
    @JsonPropertyDescription("The zone to use while it has instances.") @Nullable String preferZone,
    @JsonPropertyDescription("Each version's share of the requests. They add up to 100.")
        @Nullable List<Share> split,
    @JsonPropertyDescription(
            "Requests that go to one version. The first match wins, before the split.")
        @Nullable List<Pin> pins,
    @JsonPropertyDescription("Whether to put a stripped prefix back on an instance's redirects.")
        @Nullable Boolean rewriteRedirects,
    @JsonPropertyDescription("Whether to verify https instances. Only for a service's defaults.")
        @Nullable Boolean verifyTls,
    @JsonPropertyDescription("When a request goes on to another instance.") @Nullable Retry retry,
    @JsonPropertyDescription("How many requests each gateway lets through.")
        @Nullable RateLimit rateLimit,
    @JsonPropertyDescription("Which other sites' pages may call it.") @Nullable Cors cors,
    @JsonPropertyDescription("A login service to ask about each request.") @Nullable Auth auth,
    @JsonPropertyDescription(
            "How long a new instance takes to get its full share, such as 30s. Only for a service's"
                + " defaults.")
        @Nullable IntOrString slowStart,
    @JsonPropertyDescription("Whether to eject instances that fail. Only for a service's defaults.")
        @Nullable Boolean ejection,
    @JsonPropertyDescription(
            "Tries each new version on a share of the requests, in place of a split. Only for a"
                + " service's defaults.")
        @Nullable Canary canary) {
  /** The steps of a trial, and what fails it. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Canary(
      @Nullable List<IntOrString> steps,
      @Nullable IntOrString interval,
      @Nullable IntOrString minRequests,
      @Nullable AnyType maxErrorIncrease,
      @Nullable AnyType maxSlowdown) {}

  /** The tries in all, and what else than an error leads to another. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Retry(
      @Nullable IntOrString tries,
      @Nullable List<IntOrString> statuses,
      @Nullable Boolean onTimeout) {}

  /** A rate for each caller, or for each value of a header. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record RateLimit(
      @Required IntOrString perSecond, @Nullable IntOrString burst, @Nullable String header) {}

  /** Origins, and whether their pages may send cookies. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Cors(@Required List<String> origins, @Nullable Boolean credentials) {}

  /** Nothing is required here, so that an incomplete one is stored and closes its service. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Auth(
      @Nullable String service, @Nullable String path, @Nullable List<String> responseHeaders) {}

  /** One version's share. */
  public record Share(@Required IntOrString version, @Required @Min(0) @Max(100) int percent) {}

  /** A header or a cookie, its value, and the version for requests that have it. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Pin(
      @Nullable String header,
      @Nullable String cookie,
      @Required IntOrString equals,
      @Required IntOrString version) {}
}
