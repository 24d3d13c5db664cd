package dev.rollcall.controller.kubernetes;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads a number too large for an {@link IntOrString} as its text. The API server takes one, and
 * the client would then fail on every list that holds it.
 */
final class LargeNumbers extends ValueDeserializer<IntOrString> {
  @JsonDeserialize(using = LargeNumbers.class)
  private interface MixIn {}

  static KubernetesSerialization serialization() {
    return new KubernetesSerialization(
        JsonMapper.builder().addMixIn(IntOrString.class, MixIn.class).build(), true);
  }

  @Override
  public IntOrString deserialize(JsonParser parser, DeserializationContext context) {
    JsonNode value = context.readTree(parser);
    return value.isInt() ? new IntOrString(value.intValue()) : new IntOrString(value.asString());
  }
}
