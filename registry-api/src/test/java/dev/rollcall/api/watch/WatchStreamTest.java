package dev.rollcall.api.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.lookup.Filter;
import dev.rollcall.api.lookup.InstanceLists;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.MemoryCatalog;
import dev.rollcall.core.catalog.Status;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WatchStreamTest {
  private final MemoryCatalog catalog = new MemoryCatalog();

  @Test
  void aSlowWatcherSkipsToTheNewestListOfEachServiceThatChanged() {
    List.of("pay", "shop", "still").forEach(service -> catalog.put(Instances.at(service, "a")));
    WatchStream stream = watching();
    assertThat(read(stream)).containsExactly("pay [a]", "shop [a]", "still [a]", "synced");

    List.of("b", "c").forEach(id -> catalog.put(Instances.at("pay", id)));
    catalog.deregister(new InstanceKey("shop", "a")).block();

    assertThat(read(stream)).containsExactly("pay [a, b, c]", "shop []");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangeThatTheFilterHidesIsNoEvent(boolean named) {
    catalog.put(Instances.at("pay", "a"));
    WatchStream stream = named ? watching("pay") : watching();
    assertThat(read(stream)).containsExactly("pay [a]", "synced");

    catalog.put(Instances.at("pay", "b").withOverride(Status.DOWN));

    assertThat(read(stream)).isEmpty();
  }

  @Test
  void aNamedServiceIsListedEvenIfItHasNoInstanceAndOthersNever() {
    WatchStream stream = watching("pay");
    assertThat(read(stream)).containsExactly("pay []", "synced");

    catalog.put(Instances.at("shop", "a"));

    assertThat(read(stream)).isEmpty();
  }

  private WatchStream watching(String... services) {
    WatchStream stream =
        new WatchStream(
            new InstanceLists(), new Differences(), Set.of(services), Filter.parse(Map.of()));
    catalog.snapshots().subscribe(stream::note);
    return stream;
  }

  private static List<String> read(WatchStream stream) {
    return Stream.generate(stream::nextEvent)
        .takeWhile(parts -> !parts.isEmpty())
        .map(
            parts ->
                new String(Bytes.concat(parts.toArray(byte[][]::new)), UTF_8)
                    .split("event: |\ndata: ", -1))
        .map(
            fields ->
                fields[1].equals("instances")
                    ? summary(Bodies.JSON.readTree(fields[2]))
                    : fields[1])
        .toList();
  }

  private static String summary(JsonNode list) {
    return list.path("service").asString() + " " + list.findValuesAsString("id");
  }
}
