package dev.rollcall.api.security;

import java.io.File;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whose tokens the registry takes.
 *
 * @param tokens the file or folder that holds them. Without one, the registry asks for none.
 * @param open whether it may do so on an address other than loopback
 * @param clusterUrl the Kubernetes API server whose ServiceAccounts may sign in too
 * @param serviceAccountFolder the registry's own token, ca.crt and namespace in that cluster
 */
@ConfigurationProperties("rollcall.security")
record SecuritySettings(
    @Nullable File tokens,
    boolean open,
    @Nullable URI clusterUrl,
    @DefaultValue("/var/run/secrets/kubernetes.io/serviceaccount") File serviceAccountFolder) {}
