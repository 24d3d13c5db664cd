package dev.rollcall.controller.nginx;

import dev.rollcall.core.routes.Route;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Writes the locations of one server. They work on the raw URI, so that escapes such as %2F reach
 * the instance as they were sent. Locations whose names lack a slash are reached only by a rewrite.
 */
final class Locations {
  private static final String REST = "(?:/|(?=[?]|$))(?<rollcall_rest>.*)";

  private final ConfigText out;
  private final Optional<TrafficLog> traffic;
  private final Set<Handling> reachedByName = new LinkedHashSet<>();
  private final Set<Refusal> refusals = EnumSet.noneOf(Refusal.class);
  private boolean grpc;

  private Locations(ConfigText out, Optional<TrafficLog> traffic) {
    this.traffic = traffic;
    this.out = out;
  }

  /** Writes a server with the given locations, and those that they lead to. */
  static void server(
      ConfigText out, Optional<TrafficLog> traffic, String head, Consumer<Locations> content) {
    out.block(
        "server",
        () -> {
          Locations locations = new Locations(out.lines(head), traffic);
          // Nested, a route gives way to an operator's location. Beside it, nginx would refuse
          // both.
          out.block("location /", () -> content.accept(locations));
          locations.reachedByName.forEach(locations::writeHandling);
          locations.refusals.forEach(refusal -> refusal.writeLocations(out));
          if (locations.grpc) {
            Refusal.writeUnreachable(out);
          }
        });
  }

  void automatic(String domain, Collection<Handling> handlings) {
    byName(
        """
        if ($request_uri ~ "^/(?<rollcall_service>[\\w.-]+)%s") {
          set $rollcall_uri /$rollcall_rest;
          set $rollcall_prefix /$rollcall_service;
        }
        if ($host ~ "^(?<rollcall_service>.+)[.]%s$") {
          set $rollcall_uri $request_uri;
          set $rollcall_prefix "";
        }
        """
            .formatted(REST, ConfigText.literal(domain)),
        handlings);
  }

  /** An exported Service is called by its bare name, or by any longer form of it in cluster DNS. */
  void exported(Collection<Handling> handlings) {
    byName(
        """
        if ($host ~ "^(?<rollcall_service>[^.]+)") {
          set $rollcall_uri $request_uri;
        }
        """,
        handlings);
  }

  void refuseTheRest() {
    out.block("location /", () -> out.line(jump(Refusal.NO_ROUTE)));
  }

  /** Takes no destination if the gateway does not carry the route's service. */
  void declared(Route route, String path, Optional<Destination> destination) {
    out.line("# route " + route.name());
    for (String match : path.isEmpty() ? List.of("/") : List.of("= " + path, path + "/")) {
      out.block(
          "location " + match,
          () ->
              destination.ifPresentOrElse(
                  found -> pass(route, path, found), () -> out.line(jump(Refusal.NO_ROUTE))));
    }
  }

  private void pass(Route route, String path, Destination destination) {
    out.line("set $rollcall_service " + route.service() + ";");
    if (destination.target().equals(Destination.NONE)) {
      out.line(jump(Refusal.NO_INSTANCE));
      return;
    }
    if (destination.usual().isEmpty()) {
      refuseIf(destination.target() + " = " + Destination.NONE, Refusal.NO_INSTANCE);
    }
    boolean strip = route.stripPrefix() && !path.isEmpty();
    if (strip) {
      refuseIf("$request_uri !~ \"^" + ConfigText.literal(path) + REST + "\"", Refusal.ODD_PREFIX);
      out.line("set $rollcall_prefix " + path + ";");
    }
    handle(destination.handling(), destination.target(), strip ? "/$rollcall_rest" : "");
  }

  /** Maps, and a location for each handling: one for each service would slow every reload. */
  private void byName(String findService, Collection<Handling> handlings) {
    out.block(
        "location /",
        () -> {
          // The limit of the service's own handling applies after the rewrite.
          out.line("client_max_body_size 0;")
              .line("set $rollcall_service \"\";")
              .lines(findService);
          refuseIf("$rollcall_target = \"\"", Refusal.NO_ROUTE);
          refuseIf("$rollcall_target = " + Destination.NONE, Refusal.NO_INSTANCE);
          out.line("rewrite ^ $rollcall_handling last;");
        });
    reachedByName.addAll(handlings);
  }

  private void writeHandling(Handling handling) {
    out.block(
        "location = " + handling.name(),
        () -> handle(handling, "$rollcall_target", "$rollcall_uri"));
  }

  private void handle(Handling handling, String target, String uri) {
    grpc |= handling.grpc();
    traffic.filter(log -> handling.verifiesTls()).ifPresent(log -> log.writeErrorLog(out));
    handling.write(out, target, uri);
  }

  private void refuseIf(String condition, Refusal refusal) {
    out.line("if (" + condition + ") { " + jump(refusal) + " }");
  }

  private String jump(Refusal refusal) {
    refusals.add(refusal);
    return refusal.jump();
  }
}
