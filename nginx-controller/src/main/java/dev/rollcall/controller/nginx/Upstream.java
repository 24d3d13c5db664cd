package dev.rollcall.controller.nginx;

import com.google.common.net.PercentEscaper;
import dev.rollcall.controller.routes.Route;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import java.util.List;
import java.util.Optional;

/** One nginx upstream. It has at least one server, since nginx refuses an empty one. */
record Upstream(String name, Scheme scheme, Route.Balance balance, List<Server> servers) {
  private static final PercentEscaper COMMENT = new PercentEscaper("-_.:", false);

  /** nginx builds 160 points for each unit of weight on a consistent hash's ring. */
  private static final int MAX_RING_WEIGHT = 1000;

  record Server(Instance instance, long weight, boolean backup) {}

  static Optional<Upstream> of(Service service) {
    return of(
        "service." + service.name(),
        Route.Balance.ROUND_ROBIN,
        service.routable().stream()
            .map(each -> new Server(each, each.traits().weight(), false))
            .toList());
  }

  static Optional<Upstream> of(String name, Route.Balance balance, List<Server> servers) {
    return servers.stream()
        .findFirst()
        .map(first -> new Upstream(name, first.instance().endpoint().scheme(), balance, servers));
  }

  String url() {
    return scheme.lowerCase() + "://" + name;
  }

  void write(ConfigText out, int zoneKilobytes) {
    out.block(
        "upstream " + name,
        () -> {
          // Without shared memory each worker would balance on its own.
          out.line("zone rollcall " + zoneKilobytes + "k;");
          if (balance == Route.Balance.LEAST_CONNECTIONS) {
            out.line("least_conn;");
          } else if (balance == Route.Balance.CLIENT_ADDRESS_HASH) {
            boolean ringFits = servers.stream().mapToLong(Server::weight).sum() <= MAX_RING_WEIGHT;
            out.line(ringFits ? "hash $remote_addr consistent;" : "hash $remote_addr;");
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
                    + COMMENT.escape(server.instance().key().id()));
          }
          // Shorter than common servers' idle limits, so that a POST never meets a closing
          // connection.
          out.line("keepalive 64;").line("keepalive_timeout 4s;");
        });
  }
}
