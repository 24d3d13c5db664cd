package dev.rollcall.core.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.core.catalog.InvalidInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressRulesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.169.254",
        "::ffff:169.254.0.1",
        "fe80::1",
        "224.0.0.1",
        "ff02::1",
        "255.255.255.255",
        "0.0.0.0",
        "0.1.2.3",
        "::"
      })
  void someAddressesAreNeverAllowed(String address) {
    assertThat(allows(new AddressPolicy(List.of("0.0.0.0/0", "::/0"), true), address)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "127.8.8.8", "[::1]", "::FFFF:127.0.0.1"})
  void loopbackIsAllowedOnlyWhenAskedFor(String address) {
    assertThat(allows(new AddressPolicy(List.of(), false), address)).isFalse();
    assertThat(allows(new AddressPolicy(List.of(), true), address)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "10.1.2.3,true",
    "11.0.0.1,false",
    "192.0.2.7,true",
    "192.0.2.8,false",
    "2001:db8::1,true",
    "2001:db9::1,false"
  })
  void anAllowListShutsOutOtherNetworks(String address, boolean allowed) {
    assertThat(
            allows(
                new AddressPolicy(List.of(" 10.0.0.0/8", "192.0.2.7", "2001:db8::/32"), false),
                address))
        .isEqualTo(allowed);
  }

  @Test
  void aMistypedNetworkIsNamed() {
    assertThatThrownBy(() -> new AddressPolicy(List.of("10.0.0/8"), false))
        .hasMessageContaining("'10.0.0/8'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.2.3",
        "010.0.0.1",
        "0x7f000001",
        "2130706433",
        "10.0.0.256",
        "pay:8080",
        "pay/x",
        "fe80::1%1"
      })
  void hostsThatResolversWouldGuessAtAreRefused(String host) {
    assertThatThrownBy(() -> Hosts.literal(host)).isInstanceOf(InvalidInputException.class);
  }

  private static boolean allows(AddressPolicy policy, String address) {
    return policy.objection(Hosts.literal(address).orElseThrow()).isEmpty();
  }
}
