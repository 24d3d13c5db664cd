package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class BusyServicesTest {
  private final BusyServices busy = new BusyServices();
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  @Test
  void namesOnlyTheServiceWithManyRequests() {
    run(3, 1000);

    assertThat(busy.names()).containsExactly("shop");
  }

  @Test
  void keepsItThroughALullAndDropsItAfterAQuietMinute() {
    run(3, 1000);

    run(50, 1);
    assertThat(busy.names()).containsExactly("shop");
    run(20, 1);
    assertThat(busy.names()).isEmpty();
  }

  @Test
  void changesAtMostTwiceAMinute() {
    run(3, 1000);
    busy.note("blog", new Line(10_000, 200, 0, "blog", "-", List.of()), now);

    run(25, 1000);
    assertThat(busy.names()).containsExactly("shop");
    run(5, 1000);
    assertThat(busy.names()).containsExactlyInAnyOrder("shop", "blog");
  }

  private void run(int seconds, int shopRate) {
    for (int second = 0; second < seconds; second++) {
      busy.note("shop", new Line(shopRate, 200, 0, "shop", "-", List.of()), now);
      busy.note("blog", new Line(100, 200, 0, "blog", "-", List.of()), now);
      now = now.plusSeconds(1);
      busy.adjust(now);
    }
  }
}
