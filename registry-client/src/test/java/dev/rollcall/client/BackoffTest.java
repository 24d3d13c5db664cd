package dev.rollcall.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  @Test
  void clientsThatFailTogetherTryAgainAtDifferentTimes() {
    Map<Long, Long> clientsByTenthOfASecond =
        Stream.generate(() -> new Backoff(ofMillis(500), ofSeconds(2)))
            .limit(10_000)
            .map(
                backoff ->
                    Stream.generate(backoff::next).limit(5).reduce(Duration.ZERO, Duration::plus))
            .collect(groupingBy(total -> total.toMillis() / 100, counting()));

    assertThat(clientsByTenthOfASecond.values()).allMatch(clients -> clients < 1000);
  }

  @Test
  void waitsGrowToTheLongestAndStartOverAfterASuccess() {
    Backoff backoff = new Backoff(ofMillis(100), ofSeconds(2));

    assertThat(Stream.generate(backoff::next).limit(100).skip(5))
        .allSatisfy(wait -> assertThat(wait).isBetween(ofMillis(500), ofSeconds(2)));
    backoff.reset();
    assertThat(backoff.next()).isLessThanOrEqualTo(ofMillis(100));
  }
}
