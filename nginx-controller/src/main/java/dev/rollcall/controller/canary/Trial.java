package dev.rollcall.controller.canary;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.TrialShares;
import dev.rollcall.core.routes.CanaryRules;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The rule for one service's canary, as a pure function. */
record Trial(Service service, CanaryRules rules, Evidence evidence, Instant now) {
  /** Times {@code minRequests}. With no clear verdict by then, a version has passed. */
  private static final long PATIENCE = 10;

  /** Gives an equal canary if nothing is due. */
  Canary after(Canary before) {
    Canary canary = noteListed(before);
    if (canary.stable().isEmpty()) {
      return adopt(canary);
    }
    Canary.Candidate candidate = canary.candidate();
    Optional<String> next = unjudged(canary).findFirst();
    boolean busy = canary.running().filter(trial -> isRoutable(trial.version())).isPresent();
    if (next.isPresent() && !busy) {
      return step(canary, next.orElseThrow(), 1, now);
    }
    if (candidate == null) {
      return showLastFailure(canary);
    }
    if (!isListed(candidate.version())) {
      return withdraw(canary, candidate.version());
    }
    return canary.state() == Canary.State.RUNNING ? judge(canary, candidate) : canary;
  }

  /** What keeps a running trial's step from ending. */
  String waitsFor(Canary canary, Canary.Candidate candidate) {
    if (!isRoutable(candidate.version())) {
      return "It has no routable instance, so the trial waits.";
    }
    if (!canary.hasStableAmong(service.instances())) {
      return "No stable instance is listed, so it takes all requests, and passes if that lasts %d s."
          .formatted(rules.interval().toSeconds());
    }
    if (!canary.hasStableAmong(service.behindGateway())) {
      return "No stable instance is routable, so it takes all requests, and the trial waits.";
    }
    if (isStepDone()) {
      return "Neither verdict is clear, so the step goes on for up to %d requests."
          .formatted(PATIENCE * rules.minRequests());
    }
    return "The step has had %d of %d s, and %d of %d requests to each version."
        .formatted(
            Comparators.min(evidence.compared(), rules.interval()).toSeconds(),
            rules.interval().toSeconds(),
            Math.min(requests(), rules.minRequests()),
            rules.minRequests());
  }

  private Canary judge(Canary canary, Canary.Candidate candidate) {
    String version = candidate.version();
    String subject = "Version " + Canary.name(version);
    if (evidence.alone().compareTo(rules.interval()) >= 0) {
      return canary.passing(
          version,
          subject + " is stable, since no other instance is left to compare it with.",
          now);
    }
    Comparison comparison = new Comparison(evidence.stable(), evidence.candidate(), rules);
    Optional<String> fault = comparison.fault();
    if (fault.isPresent()) {
      return canary.failing(
          version, subject + " failed its trial: " + fault.orElseThrow() + ".", now);
    }
    if (isStepDone() && candidate.step() < rules.steps().size()) {
      return step(canary, version, candidate.step() + 1, candidate.began());
    }
    if (isStepDone()
        && (evidence.candidate().lines() >= PATIENCE * rules.minRequests()
            || comparison.isClearlyGood())) {
      return canary.passing(
          version, subject + " passed its trial: " + comparison.describe() + ".", now);
    }
    // The rules may have been edited.
    return step(
        canary, version, Math.min(candidate.step(), rules.steps().size()), candidate.began());
  }

  private boolean isStepDone() {
    return evidence.compared().compareTo(rules.interval()) >= 0
        && requests() >= rules.minRequests();
  }

  /** Pinned requests may be all that there are, and say nothing without some to compare with. */
  private long requests() {
    return Math.min(evidence.candidate().requests(), evidence.stable().requests());
  }

  private Canary step(Canary canary, String version, int step, Instant began) {
    Canary.Candidate next =
        new Canary.Candidate(
            version, step, rules.steps().size(), rules.steps().get(step - 1), began);
    return next.equals(canary.candidate())
        ? canary
        : canary.withCandidate(next).because(Canary.describe(next), now);
  }

  /** For a version that got its verdict with no trial, or has come back with it. */
  private Canary showLastFailure(Canary canary) {
    return Streams.findLast(canary.verdicts().stream())
        .filter(last -> !last.passed() && last.listed())
        .map(last -> canary.withCandidate(step(canary, last.version(), 1, now).candidate()))
        .orElse(canary);
  }

  private Canary withdraw(Canary canary, String version) {
    return canary
        .withCandidate(null)
        .because(
            canary
                .verdictOn(version)
                .map(verdict -> verdict.reason() + " Its instances have left.")
                .orElse("Version " + Canary.name(version) + " left before its trial ended."),
            now);
  }

  private Canary adopt(Canary canary) {
    return unjudged(canary)
        .reduce((older, newer) -> weightOf(newer) > weightOf(older) ? newer : older)
        .map(
            version ->
                canary.passing(
                    version,
                    "Version "
                        + Canary.name(version)
                        + " is stable, since it has the most routable weight.",
                    now))
        .orElse(canary);
  }

  /** A version that comes back, as after a rollback, gets its old verdict again. */
  private Canary noteListed(Canary canary) {
    Canary next =
        canary.withVerdicts(
            canary.verdicts().stream()
                .map(each -> each.withListed(isListed(each.version())))
                .toList());
    for (Canary.Verdict verdict : canary.verdicts()) {
      String version = verdict.version();
      if (verdict.listed() || !isListed(version) || canary.stable().equals(Optional.of(version))) {
        continue;
      }
      next =
          verdict.passed()
              ? next.passing(
                  version,
                  "Version " + Canary.name(version) + " is stable again, since it once passed.",
                  now)
              : next.failing(version, verdict.reason(), now);
    }
    return next;
  }

  private Stream<String> unjudged(Canary canary) {
    return Canary.versionsOf(service.routable()).stream()
        .filter(version -> canary.verdictOn(version).isEmpty());
  }

  private boolean isListed(String version) {
    return service.instances().stream().anyMatch(each -> each.isOf(version));
  }

  private boolean isRoutable(String version) {
    return weightOf(version) > 0;
  }

  private long weightOf(String version) {
    return TrialShares.weight(
        service.behindGateway().stream().filter(each -> each.isOf(version)).toList());
  }
}
