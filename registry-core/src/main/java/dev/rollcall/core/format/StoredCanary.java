package dev.rollcall.core.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Canary;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A canary as etcd holds it. It is a storage format: see docs/storage.md. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoredCanary(
    String installation,
    String route,
    List<Verdict> verdicts,
    @Nullable Candidate candidate,
    String reason,
    long sinceMillis) {
  record Verdict(String version, boolean passed, boolean listed, String reason) {}

  record Candidate(String version, int step, int steps, int percent, long beganMillis) {}

  public static ByteString encode(Canary canary) {
    Canary.Candidate trial = canary.candidate();
    return Values.json(
        new StoredCanary(
            canary.installation(),
            canary.route(),
            canary.verdicts().stream()
                .map(
                    each ->
                        new Verdict(each.version(), each.passed(), each.listed(), each.reason()))
                .toList(),
            trial == null
                ? null
                : new Candidate(
                    trial.version(),
                    trial.step(),
                    trial.steps(),
                    trial.percent(),
                    trial.began().toEpochMilli()),
            canary.reason(),
            canary.since().toEpochMilli()));
  }

  public static Canary decode(ByteString value) {
    StoredCanary stored = Values.read(value, StoredCanary.class);
    Candidate trial = stored.candidate;
    return new Canary(
        requireNonNull(stored.installation),
        requireNonNull(stored.route),
        stored.verdicts.stream()
            .map(
                each ->
                    new Canary.Verdict(
                        requireNonNull(each.version),
                        each.passed,
                        each.listed,
                        requireNonNull(each.reason)))
            .toList(),
        trial == null
            ? null
            : new Canary.Candidate(
                requireNonNull(trial.version),
                trial.step,
                trial.steps,
                trial.percent,
                Instant.ofEpochMilli(trial.beganMillis)),
        requireNonNull(stored.reason),
        Instant.ofEpochMilli(stored.sinceMillis));
  }
}
