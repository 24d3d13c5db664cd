package dev.rollcall.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.input.Fields;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The option and the wait of a command that changes where traffic goes. */
final class Wait {
  private static final Duration TICK = ofMillis(500);

  private final Session session;

  @Option(
      names = {"-w", "--wait", "--timeout"},
      paramLabel = "TIME",
      converter = Limit.class,
      description = "How long to wait for the gateways, up to 10m. The default is 30s.")
  Duration limit = Duration.ofSeconds(30);

  /** Reads the option as the API reads its own, before the command calls the registry. */
  static final class Limit implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return Fields.duration("it", text, Duration.ZERO, ofMinutes(10));
      } catch (InvalidInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  Wait(Session session) {
    this.session = session;
  }

  /**
   * Makes a change, and gives the exit status.
   *
   * @param path ends in ? or &amp;, so that a parameter can follow
   * @param drains whether the change counts only if its target is then out of traffic
   * @param done what to say if it is confirmed; it can throw a {@link Failure} instead
   */
  int forChange(
      String method, String path, @Nullable JsonObject body, boolean drains, Supplier<String> done)
      throws InterruptedException {
    RegistryApi registry = session.registry();
    JsonObject outcome;
    try {
      outcome =
          showingProgress(
              CompletableFuture.supplyAsync(
                  () ->
                      registry.send(
                          method, path + "wait=" + limit.toMillis() + "ms", body, limit)));
    } finally {
      session.terminal().progress("");
    }
    return report(outcome, drains, done);
  }

  private int report(JsonObject outcome, boolean drains, Supplier<String> done) {
    boolean confirmed = !outcome.has("pending") && (!drains || outcome.getBoolean("drained"));
    outcome.put("confirmed", confirmed);
    String message = confirmed ? done.get() : unconfirmed(outcome);
    outcome.put("message", message);
    session.show(outcome, () -> session.terminal().line(message));
    if (outcome.has("withoutZone")) {
      session
          .terminal()
          .note(
              "Warning: "
                  + Answers.counted(outcome.getInt("withoutZone"), "instance")
                  + " with no zone may be in that zone too, and can still get requests.");
    }
    Answers.texts(outcome, "warnings")
        .forEach(warning -> session.terminal().note("Warning: " + warning + "."));
    return confirmed ? Exit.DONE : Exit.UNCONFIRMED;
  }

  private JsonObject showingProgress(CompletableFuture<JsonObject> answer)
      throws InterruptedException {
    Terminal terminal = session.terminal();
    for (int ticks = 1; ; ticks++) {
      try {
        return answer.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Failure failure ? failure : new IllegalStateException(e);
      } catch (TimeoutException stillWaiting) {
        if (terminal.interactive()) {
          terminal.progress(
              "Waiting for every gateway to confirm: %d of %d s"
                  .formatted(TICK.multipliedBy(ticks).toSeconds(), limit.toSeconds()));
        } else if (ticks == 1) {
          terminal.note("Waiting up to " + limit.toSeconds() + " s for every gateway to confirm");
        }
      }
    }
  }

  private static String unconfirmed(JsonObject outcome) {
    List<String> pending = Answers.texts(outcome, "pending");
    String cause =
        outcome.getString(
            "problem",
            pending.isEmpty()
                ? "No gateway has reported it"
                : "Still waiting for " + String.join(", ", pending));
    return "NOT CONFIRMED. The change is stored, but gateways may still route as before. "
        + cause
        + ". Run the command again to go on waiting.";
  }
}
