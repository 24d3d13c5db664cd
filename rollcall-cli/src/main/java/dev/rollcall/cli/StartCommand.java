package dev.rollcall.cli;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.catalog.InvalidInputException;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Stores a maintenance entry, and waits for the gateways. */
@Command(
    name = "start",
    aliases = "set",
    description = {
      "Take all matching instances out of traffic, and wait until that is confirmed.",
      "Give one or more of --host, --zone, --service and --version; all must match."
    },
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  rollcall maintenance start patch-east --zone east --reason 'new kernel'",
      "  rollcall maintenance start bad-build --service pay --version 2.4.1",
      "",
      "Exit status: 0 confirmed, 3 stored but not confirmed, 1 refused or failed."
    })
final class StartCommand implements Callable<Integer> {
  private static final int CONFLICT = 409;

  private final Session session;

  @Parameters(paramLabel = "NAME", description = "By which to lift it.")
  String name = "";

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "A registered host name, or an address.")
  @Nullable String host;

  @Option(names = "--zone", paramLabel = "ZONE", description = "A zone.")
  @Nullable String zone;

  @Option(names = "--service", paramLabel = "SERVICE", description = "A service.")
  @Nullable String service;

  @Option(names = "--version", paramLabel = "VERSION", description = "A version.")
  @Nullable String version;

  @Option(names = "--site", description = "Every instance, if a peer serves each exported service.")
  boolean site;

  @Option(
      names = {"-r", "--reason"},
      paramLabel = "TEXT",
      description = "Why, for whoever finds it.")
  @Nullable String reason;

  @Option(
      names = "--force",
      description =
          "Even if that empties a service, matches no instance, or replaces another entry of this"
              + " name.")
  boolean force;

  @Mixin final Wait wait;

  StartCommand(Session session) {
    this.session = session;
    this.wait = new Wait(session);
  }

  @Override
  public Integer call() throws InterruptedException {
    JsonObject body =
        JsonObject.builder()
            .value("host", host)
            .value("zone", zone)
            .value("service", service)
            .value("version", version)
            .value("reason", reason)
            .done();
    if (site) {
      body.put("site", true);
    }
    if (MaintenanceCommand.covers(body).isEmpty()) {
      throw new InvalidInputException(
          "maintenance start", "needs --host, --zone, --service or --version, or else --site");
    }
    requireNoRival(body);
    try {
      return wait.forChange(
          "PUT",
          MaintenanceCommand.PATH + "/" + RegistryApi.encode(name) + "?force=" + force + "&",
          body,
          true,
          () -> result(body));
    } catch (Failure refusal) {
      throw refusal.status() == CONFLICT
          ? new Failure(String.valueOf(refusal.getMessage()).replace("force=true", "--force"))
          : refusal;
    }
  }

  /** Replacing an entry puts its instances back in traffic, so a reused name must not do it. */
  private void requireNoRival(JsonObject body) {
    Optional<String> rival =
        MaintenanceCommand.find(session.registry(), name)
            .map(MaintenanceCommand::covers)
            .filter(covers -> !spelling(covers).equals(spelling(MaintenanceCommand.covers(body))));
    if (rival.isPresent() && !force) {
      throw new Failure(
          "%s already covers %s. Choose another name, or replace it with --force."
              .formatted(name, rival.get()));
    }
  }

  private static String spelling(String covers) {
    return covers.toLowerCase(Locale.ROOT).replaceAll("[\\s\\[\\]]|\\.(?=,|$)", "");
  }

  /** With no match it fails, so that a script does not go on to reboot a host that has traffic. */
  private String result(JsonObject body) {
    int count =
        MaintenanceCommand.find(session.registry(), name)
            .map(entry -> entry.getInt("instances"))
            .orElse(0);
    String covers = MaintenanceCommand.covers(body);
    if (count == 0 && !force) {
      throw new Failure(
          "%s is in force, but NO INSTANCE matches %s. Lift it and check the spelling, or use --force."
              .formatted(name, covers));
    }
    return "%s is confirmed: no gateway sends a new request to %s (%s). To end it: rollcall maintenance lift %s"
        .formatted(name, covers, Answers.counted(count, "instance"), name);
  }
}
