package dev.rollcall.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Scheme;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservedPortsTest {

  private static final ReservedPorts PORTS =
      new ReservedPorts(
          List.of(
              new ReservedPorts.Reserved(InetAddresses.forString("10.96.0.1"), 443, "API"),
              new ReservedPorts.Reserved(InetAddresses.forString("2001:db8::1"), 2380, "peer"),
              new ReservedPorts.Reserved(InetAddresses.forString("127.0.0.1"), 2379, "etcd")),
          Set.of(InetAddresses.forString("192.0.2.7")));

  @ParameterizedTest
  @CsvSource({
    "10.96.0.1, 443, API",
    "::ffff:10.96.0.1, 443, API",
    "10.96.0.1, 80,",
    "10.96.0.2, 443,",
    "2001:db8:0::1, 2380, peer",
    "127.8.8.8, 2379, etcd",
    "::1, 2379, etcd",
    "192.0.2.7, 2379, etcd",
    "192.0.2.8, 2379,",
    ", 2379,"
  })
  void aServersPortIsReservedAtEveryAddressThatLeadsToIt(String address, int port, String server) {
    assertThat(PORTS.serverAt(new Endpoint(Scheme.HTTP, "any", address, port)))
        .isEqualTo(Optional.ofNullable(server));
  }
}
