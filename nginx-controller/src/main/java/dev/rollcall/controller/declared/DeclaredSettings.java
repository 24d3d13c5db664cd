package dev.rollcall.controller.declared;

import com.google.common.primitives.Ints;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Limits;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How declared instances are stored.
 *
 * @param installation a name in place of the one that the platform gives
 * @param ttl how long they outlast the last leading controller
 */
@ConfigurationProperties("rollcall.declared")
record DeclaredSettings(
    @DefaultValue("") String installation,
    @DefaultValue("24h") @DurationUnit(ChronoUnit.SECONDS) Duration ttl) {
  DeclaredSettings {
    Limits.requireBetween(
        "rollcall.declared.ttl, in seconds,",
        Ints.saturatedCast(ttl.toSeconds()),
        Limits.MIN_TTL_SECONDS,
        Limits.MAX_TTL_SECONDS);
  }

  String nameOf(Installation platform) {
    return installation.isBlank() ? platform.name() : installation.strip();
  }

  Lifetime lifetime() {
    return Lifetime.ofTtl((int) ttl.toSeconds());
  }
}
