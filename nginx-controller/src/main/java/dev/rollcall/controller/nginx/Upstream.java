package dev.rollcall.controller.nginx;

import com.google.common.net.PercentEscaper;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import java.util.List;
import java.util.Optional;

/** One nginx upstream. It has at least one server, since nginx refuses an empty one. */
record Upstream(String name, Scheme scheme, List<Server> servers) {
  private static final PercentEscaper COMMENT = new PercentEscaper("-_.:", false);

  record Server(Instance instance, long weight) {}

  static Optional<Upstream> of(Service service) {
    List<Server> servers =
        service.routable().stream().map(each -> new Server(each, each.traits().weight())).toList();
    return servers.isEmpty()
        ? Optional.empty()
        : Optional.of(new Upstream("service." + service.name(), service.scheme(), servers));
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
          for (Server server : servers) {
            // max_fails=0: the registry decides who is routed, and one timeout must not bench a
            // whole service.
            out.line(
                "server "
                    + server.instance().endpoint().authority()
                    + (server.weight() == 1 ? "" : " weight=" + server.weight())
                    + " max_fails=0; # "
                    + COMMENT.escape(server.instance().key().id()));
          }
          // Shorter than common servers' idle limits, so that a POST never meets a closing
          // connection.
          out.line("keepalive 64;").line("keepalive_timeout 4s;");
        });
  }
}
