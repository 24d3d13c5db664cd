package dev.rollcall.controller.nginx;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the servers. They work on the raw URI, so that escapes such as %2F reach the instance as
 * they were sent. Locations whose names lack a slash are reached only by a rewrite. There is one
 * for each handling, since one for each service would slow every reload.
 */
final class Servers {
  private static final String REST = "(?:/|(?=[?]|$))(?<rollcall_rest>.*)";

  private static final String BY_NAME = "set $rollcall_way /$rollcall_service;";

  /** A subrequest, as of auth_request, would be routed as its main request is. */
  private static final String NO_SUBREQUEST = "if ($request_length = 0) { return 500; }";

  /** An include's pattern may match nothing, and a gateway of release 0.2.0 lacks these files. */
  private static final String IF_REWRITTEN = "include if-rewritten*.conf;";

  private final ConfigText out;
  private final Destinations destinations;
  private final CrossOrigin crossOrigin;
  private final Optional<TrafficLog> traffic;

  /** Defines the variables that all servers need. */
  Servers(ConfigText out, Destinations destinations, Optional<TrafficLog> traffic) {
    this.out = out;
    this.destinations = destinations;
    this.crossOrigin = destinations.crossOrigin();
    this.traffic = traffic;
    Refusal.writeVariables(out);
    Handling.define(out, destinations.handlings());
    crossOrigin.define(out);
  }

  /** Takes what {@link RouteMatching} gives. */
  void writePublic(Map<String, String> wayByPath, Exposure exposure) {
    String automatic =
        """
        if ($request_uri ~ "^/(?<rollcall_service>[\\w.-]+)%s") {
          set $rollcall_uri /$rollcall_rest;
          set $rollcall_prefix /$rollcall_service;
        }
        if ($rollcall_routed_host ~ "^(?<rollcall_service>.+)[.]%s$") {
          set $rollcall_uri $request_uri;
          set $rollcall_prefix "";
        }
        """
                .formatted(REST, ConfigText.literal(exposure.domain()))
            + BY_NAME;
    server(
        Port.PUBLIC,
        wayByPath,
        () -> {
          writeRouting(
              "if ($rollcall_way) { rewrite ^ declared last; }\n"
                  + NO_SUBREQUEST
                  + (exposure.hasAutomaticRoutes() ? "\n" + automatic : ""));
          out.block("location = declared", this::writeDeclared);
        });
  }

  /** An exported Service is called by its bare name, or by any longer form of it in cluster DNS. */
  void writeExport() {
    server(
        Port.EXPORT,
        Map.of("", "\"\""),
        () ->
            writeRouting(
                NO_SUBREQUEST
                    + """

                    if ($rollcall_routed_host ~ "^(?<rollcall_service>[^.]+)") {
                      set $rollcall_uri $request_uri;
                    }
                    """
                    + BY_NAME));
  }

  void writePeerPort() {
    server(
        Port.PEER,
        Map.of("", "\"\""),
        () -> {
          writeRouting(NO_SUBREQUEST + "\n" + Exports.ROUTING);
          destinations.exports().writeList(out);
        });
  }

  /** The gateway's script copies each server, for the requests that old workers relay. */
  private void server(Port port, Map<String, String> wayByPath, Runnable routing) {
    List<Handling> handlings = destinations.handlingsOn(port);
    out.block(
        "server",
        () -> {
          out.line(port.listeners());
          Handling.writeInServer(out, handlings);
          crossOrigin.writeInServer(out);
          // Nested, a route gives way to an operator's location. Beside it, nginx would refuse
          // both.
          out.block("location /", () -> writePaths(wayByPath));
          routing.run();
          handlings.forEach(each -> each.write(out, port, () -> logTlsFailures(each)));
          handlings.stream()
              .map(Handling::access)
              .distinct()
              .forEach(each -> writeQuestions(each, port));
          Refusal.writeLocations(out);
        });
  }

  private void writePaths(Map<String, String> wayByPath) {
    // The limit of the route's own handling applies after the rewrites.
    out.line("client_max_body_size 0;");
    wayByPath.forEach(
        (path, way) -> {
          for (String match : path.isEmpty() ? List.of("/") : List.of("= " + path, path + "/")) {
            out.line(
                "location %s { set $rollcall_way %s; set $rollcall_path $uri; rewrite ^ route last; }"
                    .formatted(match, way));
          }
        });
  }

  private void writeRouting(String findWay) {
    out.block(
        "location = route", () -> out.line("client_max_body_size 0;").lines(findWay).lines(goOn()));
  }

  private void writeDeclared() {
    traffic.ifPresent(log -> out.line(TrafficLog.KEEP_SERVICE));
    out.line("client_max_body_size 0;")
        .line("set $rollcall_service $rollcall_way_service;")
        .line(IF_REWRITTEN)
        .line(NO_SUBREQUEST)
        .lines(
            """
            set $rollcall_prefix $rollcall_way_prefix;
            set $rollcall_uri "$rollcall_prefix $request_uri";
            if ($rollcall_uri !~ "^(\\S*) \\1%s") { rewrite ^ %s last; }
            set $rollcall_uri /$rollcall_rest;
            """
                .formatted(REST, Refusal.ODD_PREFIX.location()))
        .lines(goOn());
  }

  private String goOn() {
    return "include if-retired*.conf;\n" + crossOrigin.routing() + "rewrite ^ $rollcall_next last;";
  }

  private void writeQuestions(Access access, Port port) {
    for (int step = 0; step < access.checks().size(); step++) {
      Destination login =
          requireNonNull(destinations.logins().get(access.checks().get(step).service()));
      new Question(access, step, login, port).write(out, () -> logTlsFailures(login.handling()));
    }
  }

  private void logTlsFailures(Handling handling) {
    traffic.filter(log -> handling.verifiesTls()).ifPresent(log -> log.writeErrorLog(out));
  }
}
