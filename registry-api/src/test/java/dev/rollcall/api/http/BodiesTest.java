package dev.rollcall.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.core.catalog.InvalidInputException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BodiesTest {

  @ParameterizedTest
  @ValueSource(strings = {"{\"port\": 3331e1000000333333}", "{\"a\": 1, \"a\": 2}", "{\"a\":"})
  void jsonThatCannotBeReadIsTheCallersFault(String body) {
    assertThatThrownBy(() -> Bodies.parseJson(body.getBytes(UTF_8)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("body ");
  }
}
