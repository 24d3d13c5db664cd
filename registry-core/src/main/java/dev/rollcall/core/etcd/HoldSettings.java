package dev.rollcall.core.etcd;

import static java.time.Duration.ofMinutes;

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
public record HoldSettings(
    @DefaultValue("15m") @DurationUnit(ChronoUnit.SECONDS) Duration maxHold) {
  private static final Duration DEFAULT_CAP = ofMinutes(15);

  public HoldSettings {
    if (maxHold.isNegative()) {
      throw new IllegalArgumentException(
          "rollcall.guard.max-hold must be a duration such as 15m, or 0, not " + maxHold);
    }
  }

  /** The longest that a former instance stays. Turning the other hold off leaves this one on. */
  Duration capOnFormer() {
    return maxHold.isZero() ? DEFAULT_CAP : maxHold;
  }
}
