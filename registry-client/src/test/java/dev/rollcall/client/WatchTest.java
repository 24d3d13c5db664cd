package dev.rollcall.client;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WatchTest {

  @AutoClose private final ScriptedRegistry first = new ScriptedRegistry();
  @AutoClose private final ScriptedRegistry second = new ScriptedRegistry();

  @AutoClose
  private final Rollcall client =
      Rollcall.builder().url(first.url() + "/, " + second.url()).build();

  @Test
  void followsChangesOverOneStream() {
    first.list("pay", "a");
    assertThat(ids(" Pay")).containsExactly("a");

    first.send(": a comment\n\nevent: from-a-later-release\ndata: {}\n\n");
    first.list("pay", "a", "b");
    awaitIds("pay", "a", "b");
    first.list("pay");
    awaitIds("pay");

    assertThat(first.watchQueries).containsExactly("service=pay");
  }

  @Test
  void movesToTheNextReplicaWhenOneGoesDown() {
    listOldAtFirstAndNewAtSecond();

    first.setDown(true);

    awaitIds("pay", "new");
  }

  @Test
  void leavesAReplicaThatHasLostItsEtcd() {
    listOldAtFirstAndNewAtSecond();

    first.goStale();

    awaitIds("pay", "new");
  }

  @Test
  void leavesAReplicaThatSendsWhatCannotBeRead() {
    listOldAtFirstAndNewAtSecond();

    first.send("event: instances\ndata: <html>\n\n");

    awaitIds("pay", "new");
  }

  @Test
  void doesNotGoBackToWhatAStaleReplicaLists() {
    listOldAtFirstAndNewAtSecond();
    second.goStale();

    first.setDown(true);

    // By the second visit to the first replica, the client has read all that the stale one sent.
    await().atMost(ofSeconds(30)).until(() -> first.watchQueries.size() > 1);
    assertThat(second.watchQueries).isNotEmpty();
    assertThat(ids("pay")).containsExactly("old");
  }

  @Test
  void catchesUpWithWhatChangedWhileItsReplicaWasStale() {
    first.list("pay", "a", "deleted");
    assertThat(ids("pay")).containsExactly("a", "deleted");

    // In one write, so that the client has no time to leave the replica and list anew.
    first.send(
        """
        event: instances
        data: {"service": "pay", "stale": true, "instances": []}

        event: stale
        data: {"stale": false}

        """);

    awaitIds("pay");
  }

  @Test
  void keepsItsListsThroughAnOutageAndThenCatchesUp() {
    listOldAtFirstAndNewAtSecond();
    assertThat(client.services()).containsExactly("pay");

    second.setDown(true);
    first.setDown(true);
    await().atMost(ofSeconds(30)).until(() -> first.watchQueries.size() > 3);
    assertThat(ids("pay")).containsExactly("old");
    assertThat(client.services()).containsExactly("pay");

    second.setDown(false);
    awaitIds("pay", "new");
  }

  @Test
  void aFirstLookupThatNoReplicaAnswersSaysWhyAndLaterOnesWork() {
    first.setDown(true);
    second.setDown(true);
    first.list("pay", "a");

    assertThatThrownBy(() -> client.instances("pay"))
        .isInstanceOf(RollcallException.class)
        .hasMessageContaining("IOException");

    first.setDown(false);
    awaitIds("pay", "a");
  }

  @Test
  void watchesAllServicesWhenAUrlCannotNameThem() {
    IntStream.range(0, 12).forEach(number -> assertThat(ids("x".repeat(200) + number)).isEmpty());
    assertThat(ids("pay")).isEmpty();

    first.list("pay", "a");

    awaitIds("pay", "a");
    assertThat(first.watchQueries).last().isEqualTo("null");
  }

  private void listOldAtFirstAndNewAtSecond() {
    first.list("pay", "old");
    second.list("pay", "new");
    assertThat(ids("pay")).containsExactly("old");
  }

  private void awaitIds(String service, String... ids) {
    await()
        .atMost(ofSeconds(30))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              // Without comments, the client would leave any replica in the end, for its silence.
              first.send(": still here\n\n");
              assertThat(ids(service)).containsExactly(ids);
            });
  }

  private List<String> ids(String service) {
    return client.instances(service).stream().map(Instance::id).toList();
  }
}
