package dev.rollcall.core.reaper;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The limit on keeping silent instances.
 *
 * @param maxHold how long to keep instances that fell silent together; zero not to keep them
 */
@ConfigurationProperties("rollcall.guard")
public record ReaperSettings(
    @DefaultValue("15m") @DurationUnit(ChronoUnit.SECONDS) Duration maxHold) {
  public ReaperSettings {
    if (maxHold.isNegative()) {
      throw new IllegalArgumentException(
          "rollcall.guard.max-hold must be a duration such as 15m, or 0, not " + maxHold);
    }
  }
}
