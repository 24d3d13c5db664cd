package dev.rollcall.core.admission;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the registry accepts.
 *
 * @param allowedNetworks the networks that instances may be in, as CIDR; empty allows all
 * @param allowLoopback whether instances may be on loopback, which suits only a single machine
 */
@ConfigurationProperties("rollcall.admission")
record AdmissionSettings(
    @DefaultValue List<String> allowedNetworks,
    boolean allowLoopback,
    @DefaultValue("50000") int maxInstances) {}
