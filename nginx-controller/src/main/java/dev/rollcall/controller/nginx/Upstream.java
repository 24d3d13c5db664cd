package dev.rollcall.controller.nginx;

import com.google.common.base.Ascii;
import com.google.common.net.PercentEscaper;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.routes.Policy;
import java.util.List;
import java.util.Optional;

/** One nginx upstream. It has at least one server, since nginx refuses an empty one. */
record Upstream(String name, Policy.Balance balance, List<Server> servers) {
  private static final PercentEscaper COMMENT = new PercentEscaper("-_.:", false);

  /** nginx builds 160 points for each unit of weight on a consistent hash's ring. */
  private static final int MAX_RING_WEIGHT = 1000;

  record Server(Instance instance, long weight, boolean backup) {}

  static Optional<Upstream> of(String name, Policy.Balance balance, List<Server> servers) {
    return servers.isEmpty() ? Optional.empty() : Optional.of(new Upstream(name, balance, servers));
  }

  String service() {
    return servers.get(0).instance().key().service();
  }

  String url() {
    Endpoint any = servers.get(0).instance().endpoint();
    return any.protocol().lowerCase() + (any.scheme() == Scheme.HTTPS ? "s://" : "://") + name;
  }

  /** The gateway's script reads the comments, for its JSON log. */
  void write(ConfigText out, int zoneKilobytes, boolean busy) {
    out.block(
        "upstream " + name,
        () -> {
          out.line("# service " + service());
          // Without shared memory each worker would balance on its own.
          out.line("zone rollcall " + zoneKilobytes + "k;");
          if (balance == Policy.Balance.LEAST_CONNECTIONS) {
            out.line("least_conn;");
          } else if (balance == Policy.Balance.CLIENT_ADDRESS_HASH) {
            boolean ringFits = servers.stream().mapToLong(Server::weight).sum() <= MAX_RING_WEIGHT;
            out.line(ringFits ? "hash $rollcall_caller consistent;" : "hash $rollcall_caller;");
          }
          for (Server server : servers) {
            // max_fails=0: the registry decides who is routed, and one timeout must not bench a
            // whole service.
            out.line(
                "server "
                    + server.instance().endpoint().authority()
                    + (server.weight() == 1 ? "" : " weight=" + server.weight())
                    + (server.backup() ? " backup" : "")
                    + " max_fails=0; # "
                    + describe(server.instance()));
          }
          // nginx sets up room for these idle connections at every reload.
          out.line(busy ? "keepalive 64;" : "keepalive 16;");
          // Shorter than common servers' idle limits, so that a POST never meets a closing
          // connection.
          out.line("keepalive_timeout 4s;");
        });
  }

  private static String describe(Instance instance) {
    String version = instance.traits().version();
    return comment(instance.key().id()) + (version == null ? "" : " " + comment(version));
  }

  /** Escapes can make a text nine times as long, and nginx refuses a line of over 4 KB. */
  private static String comment(String text) {
    return Ascii.truncate(COMMENT.escape(text), 1000, "...");
  }
}
