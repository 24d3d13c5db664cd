package dev.rollcall.controller.traffic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          10 200 0.250 -|pay|10.0.0.1:80|200|0.250|90             ; 200; 10.0.0.1:80
          10 502 0.250 -|pay|10.0.0.1:80, [::1]:81|502, 502|-, -|0, 0; 502; [::1]:81
          10 200 0.250 14|pay|-|-|-|-                             ; 503; -
          10 200 0.250 99|pay|10.0.0.1:80|200|0.250|90            ; 500; 10.0.0.1:80
          """)
  void theLastTryAndTheGrpcStatusCount(String text, int code, String peer) {
    assertThat(Line.parse(text).orElseThrow())
        .usingRecursiveComparison()
        .ignoringFields("tries")
        .isEqualTo(new Line(10, code, 0.25, "pay", peer, List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1 404 0.001 -|pay|a|404|0.001|90                  ; pay a ok
          1 200 0.001 -|pay|a, b|503, 200|0.001, 0.001|9, 9 ; pay a status 503, pay b ok
          1 200 0.001 -|pay|a, b|429, 200|0.001, 0.001|9, 9 ; pay a ok, pay b ok
          1 502 0.001 -|pay|a, b|502, 502|-, -|0, 9         ; pay a connection refused, pay b connection closed with no valid answer
          1 504 9.000 -|pay|a, b|504, 504|-, -|0, 9         ; pay a no connection in time, pay b no answer in time
          1 200 0.001 13|pay|a|200|0.001|90                 ; pay a gRPC status 13
          1 200 0.001 5|pay|a|200|0.001|90                  ; pay a ok
          1 499 2.000 -|pay|a|-|-|90                        ; pay a no answer before the caller left
          1 499 0.100 -|pay|a|-|-|90                        ; ''
          1 408 9.000 -|pay|a|-|-|90                        ; ''
          1 429 0.000 -|pay|-|-|-|-                         ; ''
          1 503 0.000 -|pay|-|-|-|-|login||||               ; ''
          1 401 0.001 -|pay|-|-|-|-|login|a, b|500, 401|0.001, 0.001|9, 9; login a status 500, login b ok
          1 502 0.001 -|pay|a, b|502, 50                    ; ''
          """)
  void eachTryCountsForItsOwnInstance(String text, String tries) {
    assertThat(
            Line.parse(text).orElseThrow().tries().stream()
                .map(each -> each.service() + " " + each.peer() + " " + each.failure().orElse("ok"))
                .collect(joining(", ")))
        .isEqualTo(tries);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1 200",
        "-1 200 0.250 -|pay|-",
        "99999999999 200 0.250 -|pay|-",
        "1 200 NaN -|pay|-"
      })
  void anythingElseIsIgnored(String text) {
    assertThat(Line.parse(text)).isEmpty();
  }
}
