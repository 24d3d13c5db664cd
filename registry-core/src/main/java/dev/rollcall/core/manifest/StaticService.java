package dev.rollcall.core.manifest;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.input.RegistrationFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A checked StaticService, from a file or from Kubernetes. */
public record StaticService(String service, List<Declared> instances) {
  public static final String KIND = "StaticService";

  private static final List<String> FIELDS =
      Stream.concat(Stream.of("id"), RegistrationFields.NAMES.stream()).toList();

  /**
   * Reads a {@code spec}. Throws {@link InvalidInputException} for the first fault.
   *
   * @param name in Kubernetes, NAMESPACE/NAME
   */
  public static StaticService parse(String name, JsonNode spec) {
    Limits.requireLabel("metadata.name", name);
    Fields fields = Fields.of("spec", spec).allowOnly(List.of("service", "instances"), List.of());
    String service =
        fields
            .text("service")
            .map(ServiceNames::requireRoutable)
            .orElseGet(() -> serviceNamedAfter(name));
    if (fields.node("instances").isEmpty()) {
      throw fields.missing("instances");
    }
    Map<InstanceKey, Declared> byKey = new LinkedHashMap<>();
    for (JsonNode item : fields.items("instances").toList()) {
      String place = "instances[" + byKey.size() + "]";
      Declared next = instance(KIND + " " + name, service, place, item);
      if (byKey.putIfAbsent(next.key(), next) != null) {
        throw new InvalidInputException(place + ".id", next.key().id() + " is used twice");
      }
    }
    return new StaticService(service, List.copyOf(byKey.values()));
  }

  private static String serviceNamedAfter(String name) {
    String service = name.substring(name.indexOf('/') + 1);
    if (!ServiceNames.isRoutable(service)) {
      throw new InvalidInputException(
          "metadata.name", "cannot be a service's name; change it, or set spec.service");
    }
    return service;
  }

  private static Declared instance(String object, String service, String place, JsonNode item) {
    if (!item.isObject()) {
      throw new InvalidInputException(place, "must be an object with a host and a port");
    }
    try {
      Fields fields = Fields.of(place, item).allowOnly(FIELDS, List.of());
      Registration registration = RegistrationFields.read(fields);
      Endpoint endpoint = registration.endpoint();
      String id = fields.text("id").orElse(endpoint.host() + ":" + endpoint.port());
      return new Declared(new InstanceKey(service, id), object, "", registration, true, null);
    } catch (InvalidInputException e) {
      throw e.within(place + ".");
    }
  }
}
