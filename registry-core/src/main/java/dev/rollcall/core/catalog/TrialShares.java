package dev.rollcall.core.catalog;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * How a trial divides the gateways' requests among some instances of a service.
 *
 * @param stable those that take the rest; with no stable instance, all
 * @param basisPoints the candidates' share, in hundredths of a percent
 */
public record TrialShares(List<Instance> stable, List<Instance> candidates, int basisPoints) {
  public static final int WHOLE = 10_000;

  /** Takes routable instances. */
  public static TrialShares of(List<Instance> instances) {
    List<Instance> stable = instances.stream().filter(each -> each.trial() == null).toList();
    if (stable.isEmpty()) {
      return new TrialShares(instances, List.of(), 0);
    }
    List<Instance> candidates =
        instances.stream().filter(each -> each.is(TrialMark.Kind.ON_TRIAL)).toList();
    if (candidates.isEmpty()) {
      return new TrialShares(stable, candidates, 0);
    }
    long byWeight = WHOLE * weight(candidates) / (weight(candidates) + weight(stable));
    int byStep = 100 * requireNonNull(candidates.get(0).trial()).percent();
    return new TrialShares(stable, candidates, (int) Math.max(1, Math.min(byStep, byWeight)));
  }

  /** The share of one version, in hundredths of a percent. */
  public int basisPointsOf(String version) {
    if (stable.isEmpty() || candidates.stream().anyMatch(each -> each.isOf(version))) {
      return basisPoints;
    }
    long own = weight(stable.stream().filter(each -> each.isOf(version)).toList());
    return (int) ((WHOLE - basisPoints) * own / weight(stable));
  }

  public static long weight(List<Instance> instances) {
    return instances.stream().mapToLong(each -> each.traits().weight()).sum();
  }
}
