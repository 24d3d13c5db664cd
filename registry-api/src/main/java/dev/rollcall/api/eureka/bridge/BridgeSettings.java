package dev.rollcall.api.eureka.bridge;

import com.google.common.primitives.Ints;
import dev.rollcall.core.catalog.Limits;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The bridge to a Eureka server that is being replaced.
 *
 * @param url the servers' URLs as their clients have them, with commas between and with any user
 *     and password; no bridge without one
 * @param ttl the TTL of imported instances, whose leases the bridge renews
 */
@ConfigurationProperties("rollcall.eureka.bridge")
record BridgeSettings(
    @Nullable String url,
    @DefaultValue("2s") @DurationUnit(ChronoUnit.SECONDS) Duration interval,
    @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS) Duration ttl) {

  BridgeSettings {
    Limits.requireBetween(
        "rollcall.eureka.bridge.ttl, in seconds,",
        Ints.saturatedCast(ttl.toSeconds()),
        Limits.MIN_TTL_SECONDS,
        Limits.MAX_TTL_SECONDS);
  }

  @Override
  public String toString() {
    return "the bridge's settings, which may hold a password";
  }
}
