package dev.rollcall.cli;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElseGet;

import com.grack.nanojson.JsonObject;
import dev.rollcall.core.input.Fields;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Waits for a canary's verdict, also through an outage of the registry. */
@Command(
    name = "wait",
    description = "Wait until a version has passed or failed its trial.",
    footer = {
      "",
      "Example:",
      "  rollcall canary wait pay 2.4.1 && stop-the-old-version",
      "",
      "Exit status: 0 passed and routable, 1 failed, gone or refused, 3 no verdict."
    })
final class VerdictCommand implements Callable<Integer> {
  private static final Duration POLL_INTERVAL = ofMillis(250);

  /** A route that has just been written takes a moment to give its service a canary. */
  private static final Duration GRACE = ofSeconds(5);

  private final Session session;

  @Parameters(index = "0", paramLabel = "SERVICE", description = "A service with a canary.")
  String service = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "VERSION",
      description =
          "For pods, the template's hash. It need not have registered yet. The default is the"
              + " newest that has.")
  @Nullable String version;

  @Option(
      names = {"-w", "--wait", "--timeout"},
      paramLabel = "TIME",
      description = "How long to wait, up to 24h. The default is 30m.")
  String timeout = "30m";

  private JsonObject canary = new JsonObject();
  private boolean wasListed;
  private String lastNote = "";

  VerdictCommand(Session session) {
    this.session = session;
  }

  @Override
  public Integer call() throws InterruptedException {
    Duration limit = Fields.duration("--timeout", timeout, Duration.ZERO, Duration.ofHours(24));
    long began = System.nanoTime();
    while (true) {
      Duration waited = Duration.ofNanos(System.nanoTime() - began);
      boolean isLast = waited.compareTo(limit) >= 0;
      Optional<Integer> status = look(!isLast && waited.compareTo(GRACE) < 0);
      if (status.isPresent()) {
        return status.orElseThrow();
      }
      if (isLast) {
        return end(
            Exit.UNCONFIRMED,
            "NO VERDICT yet. " + lastNote + " Run the command again to go on waiting.");
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }

  /** Gives the exit status, if the wait is over. */
  private Optional<Integer> look(boolean isEarly) {
    try {
      canary = session.registry().get(CanaryCommand.path(service));
      return canary.getBoolean("stale") ? Optional.empty() : conclude();
    } catch (Failure failure) {
      boolean hasNoCanary = failure.status() == HttpURLConnection.HTTP_NOT_FOUND;
      if (hasNoCanary && !canary.isEmpty()) {
        return Optional.of(end(Exit.UNCONFIRMED, "NO VERDICT, since the canary is gone."));
      }
      if (failure.status() / 100 == 4 && !(hasNoCanary && isEarly)) {
        throw failure;
      }
      tell(String.valueOf(failure.getMessage()));
      return Optional.empty();
    }
  }

  private Optional<Integer> conclude() {
    List<String> listed =
        Stream.concat(
                Stream.ofNullable(canary.getString("candidate")),
                Answers.texts(canary, "waiting").stream())
            .toList();
    if (version == null && listed.isEmpty()) {
      return Optional.of(end(Exit.DONE, "No version is on trial. " + canary.getString("reason")));
    }
    String wanted = requireNonNullElseGet(version, () -> listed.get(listed.size() - 1)).strip();
    version = wanted;
    for (JsonObject verdict : Answers.objects(canary, "verdicts")) {
      if (verdict.getString("version").equalsIgnoreCase(wanted)) {
        return concludeBy(verdict);
      }
    }
    boolean isListed = listed.stream().anyMatch(wanted::equalsIgnoreCase);
    if (wasListed && !isListed) {
      return Optional.of(end(Exit.FAILED, "Version " + wanted + " left before its trial ended."));
    }
    wasListed = isListed;
    tell(
        wanted.equalsIgnoreCase(canary.getString("candidate"))
            ? canary.getString("reason")
            : "Version " + wanted + (isListed ? " waits for its trial." : " has no instance yet."));
    return Optional.empty();
  }

  /** A script stops the other version after a pass, so this one must be able to take over. */
  private Optional<Integer> concludeBy(JsonObject verdict) {
    boolean passed = verdict.getBoolean("passed");
    if (passed && !verdict.getBoolean("routable")) {
      tell("Version " + version + " once passed, and has no routable instance yet.");
      return Optional.empty();
    }
    return Optional.of(end(passed ? Exit.DONE : Exit.FAILED, verdict.getString("reason")));
  }

  /** A log gets a line only when the first sentence changes, since the counts follow it. */
  private void tell(String note) {
    Terminal terminal = session.terminal();
    if (!firstSentence(note).equals(firstSentence(lastNote))) {
      terminal.progress("");
      terminal.note(firstSentence(note));
    }
    terminal.progress(note.substring(firstSentence(note).length()).strip());
    lastNote = note;
  }

  private static String firstSentence(String text) {
    return text.replaceFirst("(?<=[.]) .*", "");
  }

  private int end(int status, String message) {
    session.terminal().progress("");
    canary.put("message", message);
    session.show(canary, () -> session.terminal().line(message));
    return status;
  }
}
