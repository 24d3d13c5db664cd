package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Finds the instance that a command names, and tells what depends on it. */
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

  /** Whether no other instance is routable, or none that one of the routes leads to. */
  static boolean isLast(String id, List<JsonObject> instances, List<JsonObject> routes) {
    List<JsonObject> routable =
        instances.stream().filter(each -> each.getBoolean("routable")).toList();
    return Stream.concat(
            Stream.of(routable.stream()),
            routes.stream()
                .map(route -> routable.stream().filter(each -> share(route, each).orElse(100) > 0)))
        .anyMatch(
            targets ->
                targets.map(each -> each.getString("id")).toList().equals(List.of(id.strip())));
  }

  /** The percent that a route's split gives an instance's version, if it has a split. */
  static OptionalInt share(JsonObject route, JsonObject instance) {
    if (standsIn(route, instance)) {
      return OptionalInt.of(100);
    }
    List<JsonObject> split = Answers.objects(route, "split");
    return split.isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(
            split.stream()
                .filter(
                    share ->
                        share.getString("version").equalsIgnoreCase(instance.getString("version")))
                .mapToInt(share -> share.getInt("percent"))
                .sum());
  }

  /** Whether its version takes a route's traffic because none in the split can. */
  static boolean standsIn(JsonObject route, JsonObject instance) {
    return Answers.texts(route, "standIns").contains(instance.getString("version", ""));
  }
}
