package dev.rollcall.spring.cloud;

import dev.rollcall.client.Instance;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.cloud.client.DefaultServiceInstance;
import org.springframework.cloud.client.ServiceInstance;

/**
 * Translates instances for Spring Cloud, whose load balancer reads weight and zone from metadata.
 */
final class ServiceInstances {
  private ServiceInstances() {}

  static List<ServiceInstance> of(String service, List<Instance> instances) {
    return instances.stream().map(instance -> of(service, instance)).toList();
  }

  private static ServiceInstance of(String service, Instance instance) {
    Map<String, String> metadata = new HashMap<>(instance.metadata());
    metadata.put("weight", String.valueOf(instance.weight()));
    instance.zone().ifPresent(zone -> metadata.put("zone", zone));
    instance.version().ifPresent(version -> metadata.put("version", version));
    URI uri = instance.uri();
    boolean secure = uri.getScheme().equals("https");
    // A certificate names the host, not the address.
    return new DefaultServiceInstance(
        instance.id(),
        service,
        secure ? instance.host() : uri.getHost(),
        uri.getPort(),
        secure,
        metadata) {
      // Without a scheme of its own, the load balancer would leave "lb" in the URL.
      @Override
      public String getScheme() {
        return uri.getScheme();
      }
    };
  }
}
