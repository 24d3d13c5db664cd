package dev.rollcall.cli;

import static java.util.stream.Collectors.joining;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.routes.PoolNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The part of an {@link Explanation} about gateways, routes and requests. */
final class GatewayExplanation {
  private final JsonObject facts;
  private final Times times;

  GatewayExplanation(JsonObject facts, Times times) {
    this.facts = facts;
    this.times = times;
  }

  /** What follows the name of a routable instance. */
  String verdict(JsonObject instance) {
    Optional<String> obstacle =
        Optional.ofNullable(facts.getObject("traffic").getString("closed")).or(this::unverified);
    if (obstacle.isPresent()) {
      return " is in lookups, but gets no request through the gateway. " + obstacle.orElseThrow();
    }
    boolean shutOut =
        !routes().isEmpty()
            && routes().stream()
                .allMatch(route -> Instances.share(route, instance).equals(OptionalInt.of(0)));
    return (shutOut
            ? " is routable, but every route's split gives its version 0%."
            : " is routable.")
        + (instance.has("canary") ? " " + instance.getObject("canary").getString("message") : "")
        + failedTries().map(text -> " " + text).orElseGet(() -> errors(instance));
  }

  List<String> failures(JsonObject instance) {
    JsonObject ejection = instance.getObject("ejection");
    return Stream.concat(
            Stream.of(failedTries().orElse("None were reported in the last minute.")),
            Stream.ofNullable(ejection)
                .map(found -> "It is ejected until " + times.of(found.getString("until")) + "."))
        .toList();
  }

  List<String> routes(JsonObject instance) {
    return routes().stream().map(route -> route(route, instance)).toList();
  }

  List<String> requests() {
    return Answers.objects(facts.getObject("traffic"), "versions").stream()
        .map(GatewayExplanation::requests)
        .toList();
  }

  Optional<String> failedTries() {
    return Optional.of(
            Answers.objects(facts.getObject("traffic"), "failures").stream()
                .filter(each -> each.getString("id").equals(facts.getString("id")))
                .map(each -> each.getString("cause") + " (" + each.getLong("count") + ")")
                .collect(joining(", ")))
        .filter(causes -> !causes.isEmpty())
        .map(causes -> "In the last minute, the gateway's tries at it failed: " + causes + ".");
  }

  private String errors(JsonObject instance) {
    return Answers.objects(facts.getObject("traffic"), "versions").stream()
        .filter(
            count ->
                count.getString("version").equalsIgnoreCase(instance.getString("version"))
                    && count.getLong("errors") > 0)
        .map(
            count ->
                " In the last minute, %d of %d requests to its version failed."
                    .formatted(count.getLong("errors"), count.getLong("requests")))
        .collect(joining());
  }

  private Optional<String> unverified() {
    return Answers.objects(facts.getObject("traffic"), "unverified").stream()
        .filter(each -> each.getString("id").equals(facts.getString("id")))
        .map(each -> each.getString("message"))
        .findFirst();
  }

  List<String> certificate(JsonObject instance) {
    JsonObject traffic = facts.getObject("traffic");
    if (!"https".equals(instance.getString("scheme")) || !traffic.has("verifiesTls")) {
      return List.of();
    }
    if (!traffic.getBoolean("verifiesTls")) {
      return List.of("Not verified, since verifyTls is off.");
    }
    return List.of(
        unverified().isPresent()
            ? "It cannot be verified."
            : "It gets a request only if that is valid for "
                + instance.getString("tlsName", instance.getString("host"))
                + " (its tlsName, or else its host), and from an authority of the system's or in"
                + " GATEWAY_CA_FILE. No failure was reported in the last minute.");
  }

  List<String> gateways(JsonObject instance) {
    Gateways report = new Gateways(facts.getObject("gateways"));
    List<String> lines = new ArrayList<>();
    report
        .problems(facts.getString("service"))
        .forEach(
            problem ->
                lines.add(
                    problem
                        + ". Changes do not reach the gateways, and health checks and request"
                        + " counts may have stopped."));
    for (JsonObject gateway : report.serving(facts.getString("service"))) {
      String current =
          instance.getBoolean("routable")
              ? " is up to date, and has it as a target."
              : " is up to date, and sends it nothing.";
      String behind =
          gateway.getBoolean("reachable") ? " is not known to be up to date" : " is unreachable";
      lines.add(
          report.title(gateway)
              + (laggards().contains(gateway)
                  ? behind + ", and may route by an old list."
                  : current));
    }
    return lines.isEmpty()
        ? List.of(report.all().isEmpty() ? "None is known." : "No pool serves its service.")
        : lines;
  }

  List<JsonObject> laggards() {
    return new Gateways(facts.getObject("gateways"))
        .serving(facts.getString("service")).stream()
            .filter(gateway -> facts.getBoolean("stale") || !gateway.getBoolean("current"))
            .toList();
  }

  private List<JsonObject> routes() {
    return Answers.objects(facts.getObject("traffic"), "routes");
  }

  private static String route(JsonObject route, JsonObject instance) {
    StringJoiner text = new StringJoiner("; ", route.getString("name") + ": ", "");
    text.add(
        (String.join(", ", Answers.texts(route, "hosts"))
                + " "
                + String.join(", ", Answers.texts(route, "paths")))
            .strip());
    List<String> pools = Answers.texts(route, "pools");
    if (!List.of(PoolNames.DEFAULT).containsAll(pools)) {
      text.add("in the pool " + String.join(", ", pools));
    }
    Instances.share(route, instance)
        .ifPresent(
            percent ->
                text.add(
                    Answers.objects(route, "split").stream()
                        .map(
                            share ->
                                share.getString("version") + " " + share.getInt("percent") + "%")
                        .collect(
                            joining(
                                ", ",
                                "split ",
                                Instances.standsIn(route, instance)
                                    ? ""
                                    : ", so its version's share is "
                                        + percent
                                        + "% while each version has an instance"))));
    Answers.texts(route, "rules").forEach(text::add);
    return text.toString();
  }

  private static String requests(JsonObject count) {
    String version = count.getString("version");
    return "%s: %s, %s"
        .formatted(
            version.isEmpty() ? "no version, or no instance reached" : "version " + version,
            Answers.counted(count.getLong("requests"), "request"),
            Answers.counted(count.getLong("errors"), "error"));
  }
}
