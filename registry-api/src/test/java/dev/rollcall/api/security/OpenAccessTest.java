package dev.rollcall.api.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenAccessTest {

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1,true",
    "::1,true",
    "0.0.0.0,false",
    "::,false",
    "10.0.0.1,false",
    ",false"
  })
  void withNoTokensOnlyLoopbackNeedsNoConsent(String text, boolean intended) {
    InetAddress address = text == null ? null : InetAddresses.forString(text);

    assertThat(OpenAccess.isIntended(false, address)).isEqualTo(intended);
    assertThat(OpenAccess.isIntended(true, address)).isTrue();
  }
}
