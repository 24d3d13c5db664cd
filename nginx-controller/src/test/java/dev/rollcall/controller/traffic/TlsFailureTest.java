package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TlsFailureTest {

  private static final String START = "2026/01/05 10:00:00 [error] 7#7: *12 ";
  private static final String END =
      " while SSL handshaking to upstream, client: ::1, server: , request: \"GET / HTTP/1.1\","
          + " upstream: \"https://[::1]:8443/\", host: \"a\", referrer: \", upstream:"
          + " \"x://forged/\"";

  @Test
  void theCauseAndThePeerAreNginxsOwn() {
    assertThat(
            TlsFailure.parse(START + "upstream SSL certificate verify error: (10:expired)" + END))
        .contains(new TlsFailure("[::1]:8443", "expired"));
  }

  @Test
  void aCallersTextInAnotherErrorIsNoFailure() {
    assertThat(
            TlsFailure.parse(
                START
                    + "timed out"
                    + END
                    + START
                    + "upstream SSL certificate does not match \"a\""
                    + END))
        .isEmpty();
  }
}
