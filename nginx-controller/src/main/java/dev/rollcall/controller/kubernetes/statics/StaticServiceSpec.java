package dev.rollcall.controller.kubernetes.statics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Static instances as Kubernetes stores them. {@link StaticService} checks the values. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StaticServiceSpec(
    @JsonPropertyDescription("The service's name, if it is not that of this resource.")
        @Nullable String service,
    @Required @JsonPropertyDescription("Instances, with the fields of a registration.")
        List<Entry> instances) {
  /** One instance. Numbers can be texts, so that none that the API server takes is unreadable. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Entry(
      @JsonPropertyDescription("By default host:port.") @Nullable IntOrString id,
      @Required
          @JsonPropertyDescription("An IP address, or a name that is looked up from time to time.")
          String host,
      @Required IntOrString port,
      @JsonPropertyDescription("http, grpc or tcp.") @Nullable String protocol,
      @JsonPropertyDescription("http, or https for TLS.") @Nullable String scheme,
      @JsonPropertyDescription("The name in its certificate, if that is not the host.")
          @Nullable String tlsName,
      @Nullable String status,
      @Nullable IntOrString weight,
      @Nullable IntOrString zone,
      @Nullable IntOrString version,
      @Nullable Map<String, IntOrString> metadata,
      @Nullable Check healthCheck) {}

  /** A health check. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Check(
      @JsonPropertyDescription("http, grpc or tcp.") @Nullable String type,
      @Nullable String path,
      @JsonPropertyDescription("If it is not the instance's own.") @Nullable IntOrString port,
      @JsonPropertyDescription("For grpc, the service to ask about.") @Nullable String service,
      @Nullable IntOrString intervalSeconds,
      @Nullable IntOrString threshold) {}
}
