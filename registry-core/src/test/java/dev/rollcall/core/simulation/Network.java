package dev.rollcall.core.simulation;

import java.util.Random;
import java.util.SplittableRandom;

/** What all connections to the fake etcd share. Times are in milliseconds. */
final class Network {
  final VirtualTime time = new VirtualTime();
  final FakeEtcd etcd = new FakeEtcd(time);
  final Random random;

  /** Of one way. */
  int maxLatency = 5;

  /** etcd applies one request at a time, and takes this long for each operation. */
  double costOfAWrite = 0.1;

  /** The share of writes that are held up on their way, for up to two seconds. */
  double stallShare;

  private double busyUntil;

  Network(long seed) {
    // Neighbouring seeds would give Random much the same first numbers.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  long latency() {
    return 1L + random.nextInt(maxLatency);
  }

  /** The time from now until etcd has applied a request. */
  long timeToApply(int operations) {
    if (operations == 0) {
      return latency();
    }
    busyUntil = Math.max(busyUntil, (double) time.millis()) + costOfAWrite * operations;
    return latency()
        + (long) busyUntil
        - time.millis()
        + (random.nextDouble() < stallShare ? random.nextInt(2000) : 0);
  }
}
