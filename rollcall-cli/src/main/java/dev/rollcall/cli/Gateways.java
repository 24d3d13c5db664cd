package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads the registry's list of gateways. */
record Gateways(JsonObject report) {

  static final String PATH = "/v1/gateways";

  List<JsonObject> pools() {
    return Answers.objects(report, "pools");
  }

  List<JsonObject> all() {
    return Answers.objects(report, "gateways");
  }

  List<JsonObject> of(JsonObject pool) {
    return all().stream().filter(gateway -> isIn(gateway, pool)).toList();
  }

  /** Those of the pools that serve a service. */
  List<JsonObject> serving(String service) {
    return all().stream()
        .filter(
            gateway ->
                pools().stream().noneMatch(pool -> isIn(gateway, pool) && !serves(pool, service)))
        .toList();
  }

  /** Why changes to a service do not reach its gateways. */
  List<String> problems(String service) {
    return (pools().isEmpty()
            ? Stream.of(report)
            : pools().stream().filter(pool -> serves(pool, service)))
        .map(each -> each.getString("problem"))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Its name, with as much as tells its pool from the others. */
  String title(JsonObject gateway) {
    boolean shared = pools().stream().map(pool -> pool.get("installation")).distinct().count() > 1;
    return gateway.getString("name")
        + (pools().size() > 1
            ? " (pool "
                + gateway.getString("pool")
                + (shared ? " of " + gateway.getString("installation") : "")
                + ")"
            : "");
  }

  private static boolean serves(JsonObject pool, String service) {
    return new NamePatterns(Answers.texts(pool, "services")).matches(service);
  }

  private static boolean isIn(JsonObject gateway, JsonObject pool) {
    return pool.getString("name").equals(gateway.getString("pool"))
        && pool.getString("installation").equals(gateway.getString("installation"));
  }
}
