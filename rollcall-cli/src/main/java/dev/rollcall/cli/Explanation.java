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

/** Puts an instance's path, from its lease to each gateway, into plain words. */
final class Explanation {
  private static final int EVENTS_SHOWN = 5;

  private final JsonObject facts;
  private final Times times;
  private final String name;
  private final List<JsonObject> events;

  /** Takes what {@link WhyCommand} has gathered. */
  Explanation(JsonObject facts, Times times) {
    this.facts = facts;
    this.times = times;
    this.name = facts.getString("service") + "/" + facts.getString("id");
    this.events = Answers.objects(facts, "events");
  }

  String verdict() {
    JsonObject instance = facts.getObject("instance");
    if (instance == null) {
      return last("expired", "deregistered")
          .map(
              event ->
                  name
                      + " has left. It "
                      + (event.getString("kind").equals("expired") ? "expired" : "was deregistered")
                      + story(event)
                      + detail(event))
          .orElse(name + " is not registered.");
    }
    if (!instance.getBoolean("routable")) {
      String reasons =
          Answers.objects(instance, "reasons").stream()
              .map(reason -> reason.getString("message"))
              .collect(joining(" "));
      return name
          + (laggards().isEmpty()
              ? " gets no traffic. "
              : " should get no traffic, but not every gateway is known to agree. ")
          + reasons;
    }
    if (isTcp(instance)) {
      return name + " is routable: lookups and DNS list it. Gateways do not carry tcp.";
    }
    if (unverified().isPresent()) {
      return name
          + " is in lookups, but gets no request through the gateway. "
          + unverified().orElseThrow();
    }
    boolean shutOut =
        !routes().isEmpty()
            && routes().stream()
                .allMatch(route -> Instances.share(route, instance).equals(OptionalInt.of(0)));
    return name
        + (shutOut
            ? " is routable, but every route's split gives its version 0%."
            : " is routable.")
        + errors(instance);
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

  /** Each has a label and a text. */
  List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    JsonObject instance = facts.getObject("instance");
    if (instance != null) {
      add(rows, "Instance", List.of(describe(instance)));
      add(rows, "Lease", List.of(lease(instance)));
      add(rows, "Status", List.of("It reports " + instance.getString("status") + "."));
      add(
          rows,
          "Override",
          List.of(
              instance.isString("override")
                  ? instance.getString("override")
                      + last("overridden").map(event -> ", set" + story(event)).orElse(".")
                      + " To end it: rollcall restore "
                      + name.replaceFirst("/", " ")
                  : "None."));
      add(rows, "Maintenance", List.of(maintenance(instance)));
      add(rows, "Health check", List.of(health(instance)));
      if (!isTcp(instance)) {
        add(rows, "Certificate", certificate(instance));
        add(rows, "Gateways", gateways(instance));
        add(rows, "Routes", routes().stream().map(route -> route(route, instance)).toList());
        add(
            rows,
            "Last minute",
            Answers.objects(facts.getObject("traffic"), "versions").stream()
                .map(Explanation::requests)
                .toList());
      }
    }
    add(
        rows,
        "History",
        events.stream()
            .limit(EVENTS_SHOWN)
            .map(event -> event.getString("kind") + story(event) + detail(event))
            .toList());
    return rows;
  }

  private static void add(List<List<String>> rows, String label, List<String> texts) {
    for (int index = 0; index < texts.size(); index++) {
      rows.add(List.of(index == 0 ? label : "", texts.get(index)));
    }
  }

  private static String describe(JsonObject instance) {
    String source =
        instance.isString("owner")
            ? "The " + instance.getString("owner") + " declares it."
            : "eureka".equals(instance.getString("source"))
                ? "It registered by Eureka's protocol."
                : "It registered itself.";
    return Answers.address(instance)
        + Stream.of("zone", "version", "weight")
            .filter(field -> instance.get(field) != null)
            .map(field -> ", " + field + " " + instance.get(field))
            .collect(joining())
        + ". "
        + source;
  }

  private String lease(JsonObject instance) {
    if (instance.getBoolean("kept")) {
      return "Its heartbeats are missing. It is kept until "
          + (instance.isString("keptUntil")
              ? times.of(instance.getString("keptUntil"))
              : "the outage ends")
          + ", if it goes on answering. The cause: "
          + instance.getString("keptFor")
          + ".";
    }
    if (facts.getBoolean("stale")) {
      return "Unknown, while etcd is out of reach.";
    }
    return instance.isString("owner")
        ? "It needs no heartbeats, and leaves with its owner."
        : "Held. It ends "
            + instance.getInt("ttlSeconds")
            + " s after the last heartbeat"
            + (instance.isString("lastHeartbeat")
                ? ", which came at " + times.of(instance.getString("lastHeartbeat"))
                : "")
            + ".";
  }

  private String maintenance(JsonObject instance) {
    List<String> names = Answers.texts(instance, "maintenance");
    return names.isEmpty()
        ? "None."
        : "Held by "
            + String.join(", ", names)
            + ". To end it: rollcall maintenance lift "
            + names.get(0);
  }

  private String health(JsonObject instance) {
    JsonObject failure = instance.getObject("healthFailure");
    String cause =
        failure == null
            ? "."
            : " since "
                + times.of(failure.getString("since"))
                + ": "
                + failure.getString("cause")
                + ".";
    return switch (instance.getString("health")) {
      case "UNCHECKED" -> "It has none.";
      case "PENDING" -> "It has not passed yet.";
      case "PASSING" -> "Passing.";
      case "TIMING_OUT" ->
          "Timing out"
              + cause
              + " So are all of its service, so the controller may be cut off, and it stays"
              + " routable.";
      case "FAILING" -> "Failing" + cause;
      default -> "Unknown.";
    };
  }

  private Optional<String> unverified() {
    return Answers.objects(facts.getObject("traffic"), "unverified").stream()
        .filter(each -> each.getString("id").equals(facts.getString("id")))
        .map(each -> each.getString("message"))
        .findFirst();
  }

  private List<String> certificate(JsonObject instance) {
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

  private List<String> gateways(JsonObject instance) {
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

  private List<JsonObject> laggards() {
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

  private Optional<JsonObject> last(String... kinds) {
    return events.stream()
        .filter(event -> List.of(kinds).contains(event.getString("kind")))
        .findFirst();
  }

  private String story(JsonObject event) {
    return " at "
        + times.of(event.getString("time"))
        + (event.isString("actor") ? " by " + event.getString("actor") : "")
        + ".";
  }

  private static String detail(JsonObject event) {
    return event.isString("detail") ? " " + event.getString("detail") : "";
  }

  private static boolean isTcp(JsonObject instance) {
    return "tcp".equals(instance.getString("protocol"));
  }
}
