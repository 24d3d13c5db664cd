package dev.rollcall.controller.kubernetes.routes;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the controller reports about a route. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ServiceRouteStatus(
    @Nullable Long observedGeneration,
    @JsonPropertyDescription("The service's registered instances.") @Nullable Integer instances,
    @JsonPropertyDescription("The instances that this route sends requests to.")
        @Nullable Integer routable,
    @JsonPropertyDescription(
            "The last valid spec, as JSON. It stays in force while the spec is invalid.")
        @Nullable String lastValidSpec,
    @Nullable List<Condition> conditions) {}
