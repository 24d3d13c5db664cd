package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.bulletin.RequestCounts;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentRequestsTest {
  private static final Labeller.Labels V1 = new Labeller.Labels("pay", "v1");

  private final RecentRequests recent = new RecentRequests();

  @Test
  void countsLastAMinuteAndAnIdleSliceGivesNothingToPost() {
    recent.count(V1, new Line(10, 200, 0, "pay", "-"));
    recent.endSlice();
    recent.count(V1, new Line(1, 502, 0, "pay", "-"));
    assertThat(recent.endSlice()).contains(List.of(new RequestCounts.Count("pay", "v1", 11, 1)));

    IntStream.range(0, 10).forEach(slice -> assertThat(recent.endSlice()).isEmpty());
    recent.count(V1, new Line(1, 404, 0, "pay", "-"));
    assertThat(recent.endSlice()).contains(List.of(new RequestCounts.Count("pay", "v1", 2, 1)));
  }
}
