package dev.rollcall.controller.traffic;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Limits;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How requests are counted.
 *
 * @param trafficAddress this controller's IP address as gateways reach it; empty to work it out
 * @param trafficLinesPerSecond above this rate, gateways send a sample
 */
@ConfigurationProperties("rollcall.gateway")
record TrafficSettings(
    @DefaultValue("") String trafficAddress, @DefaultValue("1000") int trafficLinesPerSecond) {
  TrafficSettings {
    trafficAddress = trafficAddress.strip();
    if (!trafficAddress.isEmpty() && !InetAddresses.isInetAddress(trafficAddress)) {
      throw new IllegalArgumentException(
          "rollcall.gateway.traffic-address must be an IP address, not '" + trafficAddress + "'");
    }
    Limits.requireBetween(
        "rollcall.gateway.traffic-lines-per-second", trafficLinesPerSecond, 10, 10_000);
  }
}
