package dev.rollcall.controller.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10 200 0.250 pay - 10.0.0.1:80              | 200 | 10.0.0.1:80
          10 502 0.250 pay - 10.0.0.1:80, [::1]:81    | 502 | [::1]:81
          10 200 0.250 pay 14 -                       | 503 | -
          10 200 0.250 pay 99 10.0.0.1:80             | 500 | 10.0.0.1:80
          """)
  void theLastTryAndTheGrpcStatusCount(String text, int code, String peer) {
    assertThat(Line.parse(text)).contains(new Line(10, code, 0.25, "pay", peer));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1 200",
        "-1 200 0.250 pay - -",
        "99999999999 200 0.250 pay - -",
        "1 200 NaN pay - -"
      })
  void anythingElseIsIgnored(String text) {
    assertThat(Line.parse(text)).isEmpty();
  }
}
