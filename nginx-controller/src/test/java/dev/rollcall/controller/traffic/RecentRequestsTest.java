package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.catalog.InstanceKey;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentRequestsTest {
  private static final Labeller.Labels V1 = new Labeller.Labels("pay", "v1");

  private final RecentRequests recent = new RecentRequests();

  @Test
  void countsFallAsTheyPassAMinuteAndThenThereIsNothingToPost() {
    assertThat(recent.endSlice()).isEmpty();
    recent.count(V1, new Line(10, 200, 0, "pay", "-", List.of()));
    recent.endSlice();
    recent.count(V1, new Line(1, 502, 0, "pay", "-", List.of()));
    recent.countFailure(new InstanceKey("pay", "a"), "status 502", 1);

    IntStream.range(0, 11)
        .forEach(
            slice ->
                assertThat(next().requests())
                    .containsExactly(new RequestCounts.Count("pay", "v1", 11, 1)));
    assertThat(next())
        .isEqualTo(
            new RecentRequests.Counts(
                List.of(new RequestCounts.Count("pay", "v1", 1, 1)),
                List.of(new RequestCounts.Failures("pay", "a", "status 502", 1))));
    assertThat(next()).isEqualTo(new RecentRequests.Counts(List.of(), List.of()));
    assertThat(recent.endSlice()).isEmpty();
  }

  private RecentRequests.Counts next() {
    return recent.endSlice().orElseThrow();
  }
}
