package dev.rollcall.core.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredCanary;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cost of a change is counted in allocated bytes, which a busy machine does not alter. */
class LargeServiceTest {
  private static final int CHANGES = 200;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangeCostsAboutAsMuchInAServiceOf5000AsInOneOf50(boolean withCanary) {
    assertThat(bytesForChanges(5000, withCanary)).isLessThan(3 * bytesForChanges(50, withCanary));
  }

  private static long bytesForChanges(int size, boolean withCanary) {
    MirrorState state = new MirrorState();
    state.load(
        IntStream.range(0, size).mapToObj(number -> stored(number, 80)).toList(),
        new Revision("e", 1));
    if (withCanary) {
      Canary canary = Canary.of("here", "pay", Instant.EPOCH).passing("", "First", Instant.EPOCH);
      state.apply(new KeyValue(Keys.canary("pay"), StoredCanary.encode(canary), 1, 1, 0));
    }
    state.take(false);
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int change = 0; change < CHANGES; change++) {
      state.apply(stored(change % size, 81 + change));
      Snapshot snapshot = state.take(false);
      assertThat(snapshot.services().isRoutable(snapshot.changes().get(0).key())).isTrue();
    }
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private static KeyValue stored(int number, int port) {
    Instance instance = Instances.at("pay", "i" + number, "10.0.0.1", port);
    return new KeyValue(Keys.instance(instance.key()), Values.encode(instance), 1, 1, 0);
  }
}
