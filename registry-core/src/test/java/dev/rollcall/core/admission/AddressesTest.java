package dev.rollcall.core.admission;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.InvalidInputException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AddressesTest {

  private static final AddressPolicy POLICY = new AddressPolicy(List.of(), false);

  @Test
  void aNameGivesItsLowestAllowedAddressWithIpv4First() {
    Addresses.Dns dns =
        name ->
            Stream.of("2001:db8::1", "10.0.0.2", "127.0.0.1", "10.0.0.1")
                .map(InetAddresses::forString)
                .toArray(InetAddress[]::new);

    assertThat(new Addresses(POLICY, dns, ofSeconds(30)).of("pay.test").block())
        .isEqualTo("10.0.0.1");
  }

  @Test
  void aNameThatDoesNotExistIsTheCallersFault() {
    Addresses.Dns dns =
        name -> {
          throw new UnknownHostException(name);
        };

    assertThatThrownBy(() -> new Addresses(POLICY, dns, ofSeconds(30)).of("pay.test").block())
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("pay.test does not resolve");
  }

  @Test
  void aLookupThatTimesOutIsNot() {
    CompletableFuture<InetAddress[]> answer = new CompletableFuture<>();
    Addresses addresses = new Addresses(POLICY, name -> answer.join(), ofMillis(50));

    assertThatThrownBy(() -> addresses.of("pay.test").block())
        .isInstanceOf(NameTimeoutException.class);
    assertThat(addresses.of("10.0.0.1").block()).isEqualTo("10.0.0.1");
    answer.complete(new InetAddress[0]);
  }
}
