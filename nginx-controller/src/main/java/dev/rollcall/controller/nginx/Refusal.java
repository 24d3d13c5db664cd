package dev.rollcall.controller.nginx;

import java.util.Locale;

/** An answer of the gateway's own: JSON, or a status that a gRPC client understands. */
enum Refusal {
  NO_ROUTE(404, "Not Found", 12, "No route or registered service matches this request."),
  NO_INSTANCE(503, "Service Unavailable", 14, "The service is known but has no routable instance."),
  ODD_PREFIX(400, "Bad Request", 12, "Send the start of the path without escapes or dot segments.");

  /** The location for a gRPC call that no instance answered. */
  static final String UNREACHABLE = "@grpc-unreachable";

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

  void writeLocations(ConfigText out) {
    out.block(
        "location = " + location(),
        () -> {
          if (this == NO_ROUTE) {
            // The logs name a service only if there is one.
            out.line("set $rollcall_service \"\";");
          }
          out.line(
                  "if ($content_type ~ \"^application/grpc($|[+;])\") { rewrite ^ grpc-"
                      + location()
                      + " last; }")
              .line(
                  "return %d '{\"status\":%d,\"title\":\"%s\",\"detail\":\"%s\"}\\n';"
                      .formatted(status, status, title, detail));
        });
    writeGrpc(out, "= grpc-" + location(), grpcStatus, detail);
  }

  static void writeUnreachable(ConfigText out) {
    writeGrpc(out, UNREACHABLE, 14, "No instance answered the gateway.");
  }

  /** As gRPC's trailers-only answer. A relay would lose trailers after an empty body. */
  private static void writeGrpc(ConfigText out, String match, int status, String message) {
    out.block(
        "location " + match,
        () ->
            out.line("default_type application/grpc;")
                .line("add_header grpc-status " + status + ";")
                .line("add_header grpc-message \"" + message + "\";")
                .line("return 200 \"\";"));
  }

  String location() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
