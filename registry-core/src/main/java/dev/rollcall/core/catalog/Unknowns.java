package dev.rollcall.core.catalog;

import com.google.common.collect.Maps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an instance's record that a later release wrote and this one does not understand.
 * Each write puts them back, since both releases share one store during an upgrade.
 *
 * @param fields the JSON of each unknown field, by name
 * @param checkFields the same for the fields of the health check
 * @param values the text of each unknown value, by its field's name; the field reads as UNKNOWN
 */
public record Unknowns(
    Map<String, String> fields, Map<String, String> checkFields, Map<String, String> values) {

  public static final Unknowns NONE = new Unknowns(Map.of(), Map.of(), Map.of());

  public Unknowns {
    fields = Map.copyOf(fields);
    checkFields = Map.copyOf(checkFields);
    values = Map.copyOf(values);
  }

  /** What is left once a write has set a field to a known value, or removed the health check. */
  Unknowns leftBy(Registration registration, @Nullable Status override, Health health) {
    if (equals(NONE)) {
      return NONE;
    }
    HealthCheck check = registration.healthCheck();
    Map<String, Boolean> stillUnknown =
        Map.of(
            "scheme",
            registration.endpoint().scheme() == Scheme.UNKNOWN,
            "protocol",
            registration.endpoint().protocol() == Protocol.UNKNOWN,
            "type",
            check != null && check.type() == Protocol.UNKNOWN,
            "status",
            registration.status() == Status.UNKNOWN,
            "override",
            override == Status.UNKNOWN,
            "health",
            health == Health.UNKNOWN);
    return new Unknowns(
        fields,
        check == null ? Map.of() : checkFields,
        Maps.filterKeys(values, field -> stillUnknown.getOrDefault(field, false)));
  }
}
