package dev.rollcall.controller.nginx;

/**
 * One of the gateway's servers. The gateway's script makes the files that are named here. A pattern
 * may match nothing, and a gateway of release 0.2.0 lacks most of them.
 */
enum Port {
  PUBLIC("default"),
  EXPORT("export"),
  PEER("peer");

  private final String suffix;

  Port(String suffix) {
    this.suffix = suffix;
  }

  String listeners() {
    return "include listen-" + suffix + ".conf;";
  }

  /** One line of such a directive in a location hides the server's, so this repeats them. */
  String inherited(String directive) {
    return "include inherited-" + suffix + "-" + directive + "*.conf;";
  }

  /** Limits the tries, unless the operator has. */
  String fewTries() {
    return "include few-tries-" + suffix + "*.conf;";
  }

  /** Sets {@code $rollcall_may_ask}, unless a route's auth would switch off the operator's. */
  String mayAsk() {
    return "include may-ask-" + suffix + "*.conf;";
  }
}
