package dev.rollcall.core.admission;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * What may be an instance.
 *
 * @param allowedNetworks the networks that instances may be in, as CIDR; empty allows all
 * @param allowLoopback whether instances may be on loopback, which suits only a single machine
 * @param resolveInterval how often host names are looked up again
 */
@ConfigurationProperties("rollcall.admission")
record AdmissionSettings(
    @DefaultValue List<String> allowedNetworks,
    boolean allowLoopback,
    @DefaultValue("100000") int maxInstances,
    @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS) Duration resolveInterval) {
  AdmissionSettings {
    if (resolveInterval.isNegative() || resolveInterval.isZero()) {
      throw new IllegalArgumentException(
          "rollcall.admission.resolve-interval must be a duration such as 10s, not "
              + resolveInterval);
    }
  }
}
