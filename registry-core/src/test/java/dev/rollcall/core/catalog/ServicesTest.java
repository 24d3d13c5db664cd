package dev.rollcall.core.catalog;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServicesTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e");

  private final Random random = new Random(1);

  @Test
  void servicesThatWereChangedStepByStepEqualThoseThatAreBuiltAtOnce() {
    Services services = Services.NONE;
    Map<InstanceKey, Instance> all = new HashMap<>();
    for (int step = 0; step < 2000; step++) {
      List<Change> changes = Stream.generate(this::anyChange).limit(random.nextInt(4)).toList();
      changes.forEach(change -> all.compute(change.key(), (key, old) -> change.after()));

      Services next = services.with(changes);

      assertThat(summary(next)).isEqualTo(summary(Services.of(all.values())));
      assertThat(next.instanceCount()).isEqualTo(all.size());
      Services before = services;
      assertThat(next.changedSince(before))
          .isEqualTo(
              NAMES.stream().filter(name -> !next.named(name).equals(before.named(name))).toList());
      services = next;
    }
  }

  private Change anyChange() {
    Instance instance =
        Instances.of(
                any(NAMES),
                "i" + random.nextInt(4),
                new Endpoint(
                    any(List.of(Protocol.HTTP, Protocol.HTTP, Protocol.GRPC, Protocol.TCP)),
                    any(List.of(Scheme.HTTP, Scheme.HTTP, Scheme.HTTPS)),
                    "host",
                    "10.0.0.1",
                    80),
                any(List.of(Status.UP, Status.UP, Status.DOWN)),
                new Traits(random.nextInt(4), null, null, Map.of()))
            .withEjection(
                random.nextBoolean()
                    ? new Ejection(
                        Instant.ofEpochSecond(random.nextInt(3)), ofSeconds(30), 5, 5, "", "")
                    : null);
    return new Change(instance.key(), null, random.nextInt(5) < 2 ? null : instance);
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<?> summary(Services services) {
    return services.all().stream()
        .map(
            each ->
                List.of(
                    each.instances(),
                    each.routable(),
                    each.protocol(),
                    each.scheme(),
                    each.roomToEject()))
        .toList();
  }
}
