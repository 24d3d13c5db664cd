package dev.rollcall.controller.kubernetes;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The names of the controller's objects, all in its own namespace. Another pool's ConfigMap,
 * Deployment and last label are the default pool's, with a hyphen and its name added.
 *
 * @param deployment the controller's Deployment, which owns what the controller creates; its Lease
 *     has the same name
 * @param gatewaySelector the labels of the gateway's pods
 * @param gatewaysExpected false if there is no gateway on purpose
 * @param exportRetention how long an exported Service outlives its service
 * @param relistInterval how long a watch is trusted
 */
@ConfigurationProperties("rollcall.kubernetes")
public record KubernetesSettings(
    boolean enabled,
    @DefaultValue("rollcall-upstreams") String configMap,
    @DefaultValue("rollcall-controller") String deployment,
    @DefaultValue("rollcall-gateway") String gatewayDeployment,
    @DefaultValue("app.kubernetes.io/instance=rollcall,app.kubernetes.io/component=gateway")
        String gatewaySelector,
    @DefaultValue("true") boolean gatewaysExpected,
    @DefaultValue("8001") int gatewayAdminPort,
    @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS) Duration exportRetention,
    @DefaultValue("60s") Duration relistInterval) {}
