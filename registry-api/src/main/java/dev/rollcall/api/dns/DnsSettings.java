package dev.rollcall.api.dns;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.rollcall.core.catalog.Limits;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How the registry answers DNS.
 *
 * @param port for UDP and TCP; none or 0 for no DNS
 * @param tcpPort another one for TCP
 * @param optional whether to go on without DNS if the port is taken
 */
@ConfigurationProperties("rollcall.dns")
record DnsSettings(
    @Nullable Integer port,
    @Nullable Integer tcpPort,
    boolean optional,
    @DefaultValue("rollcall.internal") String zone,
    @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration ttl) {
  DnsSettings {
    Limits.requireBetween("rollcall.dns.port", requireNonNullElse(port, 0), 0, 65_535);
    Limits.requireBetween("rollcall.dns.tcp-port", requireNonNullElse(tcpPort, 1), 1, 65_535);
    Limits.requireBetween(
        "rollcall.dns.ttl, in seconds,", Ints.saturatedCast(ttl.toSeconds()), 0, 86_400);
    zone = zone.strip().toLowerCase(Locale.ROOT).replaceAll("^[.]|[.]$", "");
    // The limit leaves room for the longest name below it.
    if (!zone.matches("(?=.{1,170}$)[\\w-]{1,63}([.][\\w-]{1,63})*")) {
      throw new IllegalArgumentException(
          "rollcall.dns.zone must be a name such as rollcall.internal, not '" + zone + "'");
    }
  }
}
