package dev.rollcall.core.loop;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How background loops are supervised.
 *
 * @param bound how long a round may go without progress before its loop counts as stuck
 */
@ConfigurationProperties("rollcall.loops")
record LoopSettings(@DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS) Duration bound) {

  LoopSettings {
    if (bound.toSeconds() < 1) {
      throw new IllegalArgumentException(
          "rollcall.loops.bound must be 1s or more, not " + bound.toMillis() + "ms");
    }
  }
}
