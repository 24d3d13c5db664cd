package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.List;

/** Finds the instance that a command names. */
final class Instances {
  private Instances() {}

  /** All instances of a service. Fails with advice for an operator unless one has the id. */
  static List<JsonObject> including(RegistryApi registry, String service, String id) {
    List<JsonObject> all =
        Answers.objects(
            registry.get(RegistryApi.service(service) + "/instances?status=any"), "instances");
    if (all.stream().noneMatch(each -> each.getString("id").equals(id.strip()))) {
      throw new Failure(
          "%s/%s is not registered. See: rollcall ls %s, or rollcall why %s %s"
              .formatted(service, id, service, service, id));
    }
    return all;
  }
}
