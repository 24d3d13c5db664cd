package dev.rollcall.controller.folder;

import java.io.File;
import java.net.URI;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings for running outside Kubernetes.
 *
 * @param upstreams the folder that the gateways read
 * @param routes the folder of ServiceRoute files
 * @param gateways the URL of each gateway's admin port
 */
@ConfigurationProperties("rollcall.folder")
record FolderSettings(
    @DefaultValue("upstreams") File upstreams,
    @DefaultValue("routes") File routes,
    @DefaultValue("http://127.0.0.1:8001") List<URI> gateways) {}
