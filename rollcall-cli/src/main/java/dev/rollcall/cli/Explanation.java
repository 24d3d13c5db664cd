package dev.rollcall.cli;

import static java.util.stream.Collectors.joining;

import com.grack.nanojson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts an instance's path, from its lease to each gateway, into plain words. */
final class Explanation {
  private static final int EVENTS_SHOWN = 5;

  private final JsonObject facts;
  private final Times times;
  private final String name;
  private final List<JsonObject> events;
  private final GatewayExplanation gateway;

  /** Takes what {@link WhyCommand} has gathered. */
  Explanation(JsonObject facts, Times times) {
    this.facts = facts;
    this.times = times;
    this.gateway = new GatewayExplanation(facts, times);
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
          + (gateway.laggards().isEmpty()
              ? " gets no traffic. "
              : " should get no traffic, but not every gateway is known to agree. ")
          + reasons;
    }
    if (isTcp(instance)) {
      return name + " is routable: lookups and DNS list it. Gateways do not carry tcp.";
    }
    return name + gateway.verdict(instance);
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
      if (instance.has("canary")) {
        add(rows, "Canary", List.of(instance.getObject("canary").getString("message")));
      }
      if (!isTcp(instance)) {
        add(rows, "Failures", gateway.failures(instance));
        add(rows, "Certificate", gateway.certificate(instance));
        add(rows, "Gateways", gateway.gateways(instance));
        add(rows, "Routes", gateway.routes(instance));
        add(rows, "Last minute", gateway.requests());
      }
    } else {
      add(rows, "Failures", gateway.failedTries().stream().toList());
    }
    add(rows, "Peers", PeersCommand.explain(facts, facts.getString("service")));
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
