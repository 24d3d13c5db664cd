package dev.rollcall.controller.ejection;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How instances are ejected.
 *
 * @param firstLength of an instance's first ejection
 */
@ConfigurationProperties("rollcall.ejection")
record EjectionSettings(@DefaultValue("30s") Duration firstLength) {}
