package dev.rollcall.controller.kubernetes.resources;

import dev.rollcall.core.catalog.InvalidInputException;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A resource, and what it puts in force.
 *
 * @param inForce from the spec, or from the last valid one if there is a {@code fault}
 */
public record Read<T>(
    CustomResource<?, ResourceStatus> resource,
    Optional<T> inForce,
    @Nullable String validSpec,
    Optional<Refusal> fault) {
  private static final JsonMapper JSON = new JsonMapper();
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  /**
   * Reads a resource.
   *
   * @param parser throws {@link InvalidInputException} for a fault
   * @param objection says why the resource's namespace may not have what was read, if so
   */
  public static <T> Read<T> of(
      CustomResource<?, ResourceStatus> resource,
      Function<JsonNode, T> parser,
      Function<T, Optional<String>> objection) {
    String spec = SERIALIZATION.asJson(resource.getSpec());
    Refusal fault;
    try {
      T value = parser.apply(JSON.readTree(spec));
      fault = objection.apply(value).map(why -> new Refusal("NotAllowed", why)).orElse(null);
      if (fault == null) {
        return new Read<>(resource, Optional.of(value), spec, Optional.empty());
      }
    } catch (InvalidInputException e) {
      fault = new Refusal("Invalid", String.valueOf(e.getMessage()));
    }
    String last = resource.getStatus() == null ? null : resource.getStatus().lastValidSpec();
    return new Read<>(
        resource,
        parseIfValid(last, parser).filter(value -> objection.apply(value).isEmpty()),
        last,
        Optional.of(fault));
  }

  /** As it was written, valid or not. */
  public JsonNode spec() {
    return JSON.readTree(SERIALIZATION.asJson(resource.getSpec()));
  }

  public Instant created() {
    return Instant.parse(resource.getMetadata().getCreationTimestamp());
  }

  private static <T> Optional<T> parseIfValid(@Nullable String spec, Function<JsonNode, T> parser) {
    try {
      return Optional.ofNullable(spec).map(JSON::readTree).map(parser);
    } catch (InvalidInputException | JacksonException edited) {
      return Optional.empty();
    }
  }
}
