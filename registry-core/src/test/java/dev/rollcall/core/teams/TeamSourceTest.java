package dev.rollcall.core.teams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TeamSourceTest {
  private static final Team FIXED = Team.withOnly("fixed", List.of("pay"));

  private final Map<String, String> data = new HashMap<>();
  private final TeamSource source =
      new TeamSource(new TeamSettings(List.of(FIXED), "teams"), name -> data);

  @Test
  void noTeamIsKnownUntilTheConfigMapHasBeenRead() {
    assertThat(source.known()).isEmpty();

    source.reread();

    assertThat(source.known()).contains(new Teams(List.of(FIXED)));
  }

  @Test
  void listenersHearOfEachChangeOnce() {
    AtomicInteger changes = new AtomicInteger();
    source.reread();
    source.onChange(changes::incrementAndGet);

    data.put("shop", "{\"services\": [\" Web-* \"], \"pools\": null}");
    source.reread();
    Team shop = source.reread().of("shop").orElseThrow();
    data.clear();

    assertThat(shop.objectionToService("web-a")).isEmpty();
    assertThat(shop.pools()).containsExactly("default");
    assertThat(source.reread().of("shop")).isEmpty();
    assertThat(changes).hasValue(2);
  }

  @Test
  void aListThatCannotBeReadLeavesTheLastOne() {
    data.put("shop", "{\"services\": [\"web\"]}");
    Teams last = source.reread();

    data.put("shop", "{\"service\": [\"web\"]}");

    assertThatThrownBy(source::reread).hasMessageContaining("service is not a known field");
    assertThat(source.known()).contains(last);
  }
}
