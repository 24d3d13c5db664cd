package dev.rollcall.api.canary;

import dev.rollcall.core.bulletin.TrialProgress;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.TrialMark;
import dev.rollcall.core.catalog.TrialShares;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A canary as the API shows it.
 *
 * @param percent the candidate's share of the gateways' requests
 * @param waiting the other versions that have an instance and no verdict
 * @param trial the figures of the running or last one
 */
record CanaryView(
    String service,
    boolean stale,
    Canary.State state,
    @Nullable String stable,
    @Nullable String candidate,
    BigDecimal percent,
    String reason,
    Instant since,
    @Nullable Integer step,
    @Nullable Integer steps,
    List<String> waiting,
    List<Verdict> verdicts,
    @Nullable TrialProgress trial) {
  record Verdict(String version, boolean passed, boolean routable, String reason) {}

  static CanaryView of(
      Canary canary, Service service, boolean stale, Optional<TrialProgress> posted) {
    Optional<Canary.Candidate> candidate = Optional.ofNullable(canary.candidate());
    Optional<TrialProgress> progress =
        posted.filter(found -> candidate.map(found::isOf).orElse(true));
    int basisPoints =
        candidate
            .map(found -> TrialShares.of(service.behindGateway()).basisPointsOf(found.version()))
            .orElse(0);
    return new CanaryView(
        service.name(),
        stale,
        canary.state(),
        canary.stable().orElse(null),
        candidate.map(Canary.Candidate::version).orElse(null),
        // A whole percent has no fraction.
        BigDecimal.valueOf(basisPoints).divide(BigDecimal.valueOf(100)),
        canary.explanation()
            + canary
                .running()
                .flatMap(trial -> progress.filter(found -> found.step() == trial.step()))
                .map(found -> " " + found.waitsFor())
                .orElse(""),
        canary.since(),
        candidate.map(Canary.Candidate::step).orElse(null),
        candidate.map(Canary.Candidate::steps).orElse(null),
        Canary.versionsOf(
            service.instances().stream()
                .filter(
                    each ->
                        canary.verdictOn(each.trialVersion()).isEmpty()
                            && !each.is(TrialMark.Kind.ON_TRIAL))
                .toList()),
        canary.verdicts().stream()
            .map(
                each ->
                    new Verdict(
                        each.version(),
                        each.passed(),
                        service.routable().stream().anyMatch(found -> found.isOf(each.version())),
                        each.reason()))
            .toList(),
        progress.orElse(null));
  }
}
