package dev.rollcall.client;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchEventTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<html>",
        "{'instances': [{'scheme': 'http', 'address': 'a b'}]}",
        "{'instances': [{'port': []}]}"
      })
  void dataThatNoRegistrySendsIsRefused(String data) {
    assertThatThrownBy(() -> WatchEvent.parse("instances", data.replace('\'', '"')))
        .isInstanceOf(RollcallException.class);
  }
}
