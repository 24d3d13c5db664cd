package dev.rollcall.core.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MixedProtocolsTest {
  @Test
  void theGatewayGetsTheHeavierOfHttpAndGrpcAndTcpInstancesStayListed() {
    Instance http = instance("http", Protocol.HTTP, Scheme.HTTPS, 2);
    Instance grpc = instance("grpc", Protocol.GRPC, Scheme.HTTP, 3);
    Instance tcp = instance("tcp", Protocol.TCP, Scheme.HTTPS, 9);

    Service service = new Service("pay", List.of(http, grpc, tcp));

    assertThat(service.routable()).containsExactly(grpc, tcp);
    assertThat(service.behindGateway()).containsExactly(grpc);
    assertThat(service.exclusions(http)).containsExactly(Exclusion.PROTOCOL);
    assertThat(service.isTcpOnly()).isFalse();
  }

  private static Instance instance(String id, Protocol protocol, Scheme scheme, int weight) {
    return Instances.of(
        "pay",
        id,
        new Endpoint(protocol, scheme, id, "10.0.0.1", 80),
        Status.UP,
        new Traits(weight, null, null, Map.of()));
  }
}
