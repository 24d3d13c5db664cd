package dev.rollcall.controller.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayPodsTest {
  @ParameterizedTest
  @CsvSource({", false", "2030-01-01T00:00:01Z, false", "2029-12-31T23:59:59Z, true"})
  void aPodIsOverdueOnlyPastItsDeletionTime(String deletionTime, boolean overdue) {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withDeletionTimestamp(deletionTime)
            .endMetadata()
            .build();

    assertThat(GatewayPods.isOverdue(pod, Instant.parse("2030-01-01T00:00:00Z")))
        .isEqualTo(overdue);
  }
}
