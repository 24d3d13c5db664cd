package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LabellerTest {
  private final Labeller labeller = new Labeller();
  private final Instance canary =
      Instances.of(
          "pay",
          "a",
          new Endpoint(Scheme.HTTP, "a", "10.0.0.1", 80),
          Status.UP,
          new Traits(1, null, "v2", Map.of()));

  @Test
  void labelsComeFromTheCatalogAlone() {
    labeller.follow(Services.of(List.of(canary)), List.of());

    assertThat(labels("PAY", "10.0.0.1:80")).isEqualTo(new Labeller.Labels("pay", "v2"));
    assertThat(labels("pay", "-")).isEqualTo(new Labeller.Labels("pay", ""));
    assertThat(labels("made-up", "10.0.0.1:80")).isEqualTo(new Labeller.Labels("", ""));
  }

  @Test
  void aRequestThatOutlivesItsInstanceKeepsItsVersion() {
    labeller.follow(Services.NONE, List.of(new Change(canary.key(), canary, null)));

    assertThat(labels("pay", "10.0.0.1:80")).isEqualTo(new Labeller.Labels("pay", "v2"));
  }

  private Labeller.Labels labels(String service, String peer) {
    return labeller.of(new Line(1, 200, 0, service, peer, List.of()));
  }
}
