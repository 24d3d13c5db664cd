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
  record Round(List<Strike> strikes, int calm) {}

  static Schedule draw(long seed, int rounds) {
    // Neighbouring seeds would give Random much the same first numbers.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int members = seed % 2 == 0 ? 3 : 1;
    return new Schedule(
        seed, members, Stream.generate(() -> round(random, members)).limit(rounds).toList());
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
              .filter(first::canOverlap)
              .findFirst()
              .orElseThrow();
      strikes.add(new Strike(second, random.nextInt(4), random.nextInt(4, 20)));
    }
    return new Round(strikes, random.nextInt(6));
  }
}
