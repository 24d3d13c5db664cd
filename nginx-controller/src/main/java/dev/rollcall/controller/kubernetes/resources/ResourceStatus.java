package dev.rollcall.controller.kubernetes.resources;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the controller reports about a ServiceRoute or a StaticService. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ResourceStatus(
    @Nullable Long observedGeneration,
    @JsonPropertyDescription("The listed instances: of a route's service, or of a StaticService.")
        @Nullable Integer instances,
    @JsonPropertyDescription("Those of them that it sends requests to, or that are routable.")
        @Nullable Integer routable,
    @JsonPropertyDescription(
            "The last valid spec, as JSON. It stays in force while the spec is invalid.")
        @Nullable String lastValidSpec,
    @Nullable List<Condition> conditions) {
  /** What the API server shows until a controller writes a status. */
  public static final String UNWATCHED =
      """
      {"conditions": [{"type": "Accepted", "status": "Unknown", "reason": "NotWatched", "lastTransitionTime": "1970-01-01T00:00:00Z",
      "message": "No controller watches this. Its namespace must be Rollcall's own, or be in the Helm value teams."}]}
      """;
}
