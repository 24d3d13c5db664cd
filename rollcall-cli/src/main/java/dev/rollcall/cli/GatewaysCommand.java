package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Lists the pools and their gateways. */
@Command(
    name = "gateways",
    description = "List the pools of gateways, or forget one that is gone.",
    footer = {"", "Examples:", "  rollcall gateways", "  rollcall gateways forget 3fa9c2d41b07"})
final class GatewaysCommand implements Runnable {

  private final Session session;

  GatewaysCommand(Session session) {
    this.session = session;
  }

  @Override
  @Command(name = "ls", aliases = "list", description = "List them, as gateways alone does.")
  public void run() {
    Gateways gateways = new Gateways(session.registry().get(Gateways.PATH));
    session.show(
        gateways.report(),
        () ->
            session
                .terminal()
                .table(
                    List.of("INSTALLATION", "POOL", "GATEWAY", "STATE", "SERVICES"),
                    gateways.pools().stream().flatMap(pool -> rows(pool, gateways.of(pool))),
                    "No pool is known."));
    gateways.pools().stream()
        .filter(pool -> pool.isString("problem"))
        .forEach(pool -> session.terminal().note("Warning: " + pool.getString("problem") + "."));
  }

  private static Stream<List<String>> rows(JsonObject pool, List<JsonObject> gateways) {
    return (gateways.isEmpty() ? Stream.of(new JsonObject()) : gateways.stream())
        .map(
            gateway ->
                List.of(
                    pool.getString("installation"),
                    pool.getString("name"),
                    Answers.cell(gateway, "name"),
                    pool.isString("problem") || gateway.isEmpty() ? "-" : state(gateway),
                    String.join(", ", Answers.texts(pool, "services"))));
  }

  private static String state(JsonObject gateway) {
    if (gateway.getBoolean("current")) {
      return "current";
    }
    return gateway.getBoolean("reachable") ? "behind" : "unreachable";
  }
}
