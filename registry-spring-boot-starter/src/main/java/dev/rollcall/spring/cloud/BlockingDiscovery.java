package dev.rollcall.spring.cloud;

import dev.rollcall.client.Rollcall;
import java.util.List;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.discovery.DiscoveryClient;

/** Discovery for blocking callers. */
final class BlockingDiscovery implements DiscoveryClient {
  private final Rollcall rollcall;

  BlockingDiscovery(Rollcall rollcall) {
    this.rollcall = rollcall;
  }

  @Override
  public String description() {
    return "Rollcall";
  }

  @Override
  public List<ServiceInstance> getInstances(String service) {
    return ServiceInstances.of(service, rollcall.instances(service));
  }

  @Override
  public List<String> getServices() {
    return rollcall.services();
  }
}
