package dev.rollcall.system.faults;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The faults that one seed stands for. */
record Schedule(long seed, int members, List<Round> rounds) {
  /** A fault that begins some seconds into its round, and lasts for some. */
  record Strike(Fault fault, int after, int lasting) {
    @Override
    public String toString() {
      return "%s from %d s to %d s".formatted(fault, after, after + lasting);
    }
  }

  /** One fault or two, and then some seconds of calm. */
  record Round(List<Strike> strikes, int calm) {
    /**
     * A wipe takes the tombstones, so a program that was away from etcd never learns of the last
     * deletes, and holds their instances. docs/operations.md names this pair.
     */
    boolean canLoseDeletes() {
      List<Fault.Kind> kinds =
          strikes.stream()
              .map(Strike::fault)
              .filter(fault -> fault.target() != Fault.Target.SERVICE)
              .map(Fault::kind)
              .toList();
      return kinds.contains(Fault.Kind.WIPE)
          && (kinds.contains(Fault.Kind.FREEZE) || kinds.contains(Fault.Kind.CUT));
    }
  }

  static Schedule draw(long seed, int rounds) {
    // Neighbouring seeds would give Random much the same first numbers.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int members = seed % 2 == 0 ? 3 : 1;
    return new Schedule(
        seed, members, Stream.generate(() -> round(random, members)).limit(rounds).toList());
  }

  /**
   * Only a controller can keep instances, so none is kept while both are out of action and
   * heartbeats do not get through, or etcd forgets them. docs/operations.md names this pair.
   */
  static boolean cannotBeSurvived(Fault one, Fault other) {
    return (stopsEveryController(one) && needsKeeping(other))
        || (stopsEveryController(other) && needsKeeping(one));
  }

  @Override
  public String toString() {
    return rounds.stream()
        .map(round -> "  " + round.strikes() + ", then " + round.calm() + " s of calm")
        .collect(joining("\n", "Seed " + seed + ", with " + members + " of etcd:\n", ""));
  }

  private static Round round(Random random, int members) {
    Fault first = Fault.draw(random, members);
    List<Strike> strikes = new ArrayList<>(List.of(new Strike(first, 0, random.nextInt(4, 20))));
    if (random.nextInt(3) > 0) {
      Fault second =
          Stream.generate(() -> Fault.draw(random, members))
              .filter(other -> first.canOverlap(other) && !cannotBeSurvived(first, other))
              .findFirst()
              .orElseThrow();
      strikes.add(new Strike(second, random.nextInt(4), random.nextInt(4, 20)));
    }
    return new Round(strikes, random.nextInt(6));
  }

  private static boolean stopsEveryController(Fault fault) {
    return fault.target() == Fault.Target.CONTROLLER && fault.which() == Fault.ALL;
  }

  private static boolean needsKeeping(Fault fault) {
    return switch (fault.target()) {
      case SERVICE -> true;
      case REGISTRY -> fault.which() == Fault.ALL;
      case ETCD -> fault.kind() == Fault.Kind.WIPE || fault.kind() == Fault.Kind.FREEZE;
      case CONTROLLER, UPSTREAMS -> false;
    };
  }
}
