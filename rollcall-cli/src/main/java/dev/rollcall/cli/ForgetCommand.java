package dev.rollcall.cli;

import static java.time.Duration.ofMinutes;

import com.grack.nanojson.JsonObject;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Has the registry forget a pool that no controller leads. */
@Command(
    name = "forget",
    description = {
      "Stop waiting for a pool whose controller and gateways are gone for good.",
      "An installation's last pool takes its pods and static instances out of the registry."
    },
    footer = {"", "Example:", "  rollcall gateways forget 3fa9c2d41b07 public"})
final class ForgetCommand implements Runnable {

  private final Session session;

  @Parameters(index = "0", paramLabel = "INSTALLATION", description = "As gateways shows it.")
  String installation = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "POOL",
      description = "One of its pools. The default is all of them.")
  @Nullable String pool;

  ForgetCommand(Session session) {
    this.session = session;
  }

  @Override
  public void run() {
    session
        .registry()
        .send(
            "DELETE",
            Gateways.PATH
                + "?installation="
                + RegistryApi.encode(installation)
                + (pool == null ? "" : "&pool=" + RegistryApi.encode(pool)),
            null,
            ofMinutes(1));
    String message =
        (pool == null ? "The" : "The pool " + pool + " of the")
            + " installation "
            + installation
            + " is forgotten, and holds up no drain.";
    session.show(
        new JsonObject(Map.of("message", message)), () -> session.terminal().line(message));
  }
}
