package dev.rollcall.controller.nginx;

import java.util.Locale;
import java.util.stream.Stream;

/** An answer of the gateway's own: JSON, or a status that a gRPC client understands. */
enum Refusal {
  NO_ROUTE(404, "Not Found", 12, "No route or registered service matches this request."),
  NO_INSTANCE(503, "Service Unavailable", 14, "The service is known but has no routable instance."),
  ODD_PREFIX(400, "Bad Request", 12, "Send the start of the path without escapes or dot segments."),
  OTHER_ORIGIN(403, "Forbidden", 7, "The cors of this route does not list the origin."),
  NO_LOGIN(
      503,
      "Service Unavailable",
      14,
      "The login service of this route has no instance, or answered other than 2xx, 401 or 403."),
  INVALID_AUTH(
      503,
      "Service Unavailable",
      14,
      "The service is closed, since a route for it names auth and is not in force."),
  REFUSED_AUTH(
      503,
      "Service Unavailable",
      14,
      "The auth of this route is refused, since the gateway has an auth_request in an extra file,"
          + " or is of release 0.2.0.");

  /** For gRPC calls. The base configuration has the pages for others. */
  static final String UNREACHABLE = "@grpc-unreachable";

  static final String LIMITED = "@grpc-limited";

  private final int status;
  private final String title;
  private final int grpcStatus;
  private final String detail;

  Refusal(int status, String title, int grpcStatus, String detail) {
    this.status = status;
    this.title = title;
    this.grpcStatus = grpcStatus;
    this.detail = detail;
  }

  /**
   * A gRPC error has the status 200, which an access check would take for a yes. So no subrequest
   * gets one: it has the length 0, or is relayed over HTTP/1.1. The base configuration redefines
   * the other variables, unless it is that of release 0.2.0.
   */
  static void writeVariables(ConfigText out) {
    out.lines(
        """
        map "$server_protocol $request_length $content_type" $rollcall_is_grpc { volatile; "~^HTTP/2.0 [1-9]\\d* application/grpc($|[+;])" 1; }
        map "" $rollcall_shown_id { default $request_id; }
        map "" $rollcall_try_detail { default ""; }
        """);
  }

  static void writeLocations(ConfigText out) {
    Stream.of(values()).forEach(refusal -> refusal.write(out));
    writeGrpc(out, UNREACHABLE, 14, "No instance answered the gateway. $rollcall_try_detail");
    writeGrpc(out, LIMITED, 8, "The rate limit is used up.");
  }

  /** A rewrite leads to most, and an error page to the one with a name. */
  String location() {
    return (this == NO_LOGIN ? "@" : "") + cause();
  }

  private String cause() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private void write(ConfigText out) {
    out.block(
        "location " + (this == NO_LOGIN ? "" : "= ") + location(),
        () -> {
          if (this == NO_ROUTE) {
            // The logs name a service only if there is one.
            out.line("set $rollcall_service \"\";");
          }
          out.line("if ($rollcall_is_grpc) { rewrite ^ grpc-" + cause() + " last; }")
              .line(
                  """
                  return %d '{"status":%d,"title":"%s","detail":"%s","cause":"%s","requestId":"$rollcall_shown_id"}\\n';\
                  """
                      .formatted(status, status, title, detail, cause()));
        });
    writeGrpc(out, "= grpc-" + cause(), grpcStatus, detail);
  }

  /** As gRPC's trailers-only answer. A relay would lose trailers after an empty body. */
  private static void writeGrpc(ConfigText out, String match, int status, String message) {
    out.block(
        "location " + match,
        () ->
            out.line("default_type application/grpc;")
                .line("add_header grpc-status " + status + ";")
                .line("add_header grpc-message \"" + message + "\";")
                .line("add_header X-Request-Id $rollcall_request_id;")
                .line("return 200 \"\";"));
  }
}
