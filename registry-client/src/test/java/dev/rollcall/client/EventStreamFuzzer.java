package dev.rollcall.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;

/** A target for scripts/fuzz: a watch's text is refused, or gives instances that can be chosen. */
public final class EventStreamFuzzer {

  private EventStreamFuzzer() {}

  public static void fuzzerTestOneInput(byte[] response) {
    EventStream stream =
        new EventStream(event -> Chooser.choose(event.instances(), "east", new Random(0)));
    try {
      new String(response, UTF_8).lines().forEach(stream::onNext);
    } catch (RollcallException refusal) {
      assertThat(refusal).hasMessageContaining("cannot be read");
    }
  }
}
