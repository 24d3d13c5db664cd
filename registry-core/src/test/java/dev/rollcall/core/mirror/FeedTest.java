package dev.rollcall.core.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.MemoryCatalog;
import dev.rollcall.core.catalog.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FeedTest {

  private final Feed<Snapshot> feed = new Feed<>();
  private final Snapshot snapshot = new MemoryCatalog().snapshot();

  @Test
  void standingSubscribersHearOfASnapshotBeforeARequestThatWaitsForIt() {
    List<String> heard = new ArrayList<>();
    feed.values().subscribe(each -> heard.add("cache"));
    feed.first(each -> true).subscribe(each -> heard.add("request"));

    feed.publish(snapshot);
    feed.publish(snapshot);

    assertThat(heard).containsExactly("cache", "request", "cache");
  }

  @Test
  void aSubscriberThatThrowsCostsTheOthersNothing() {
    List<Throwable> failures = new ArrayList<>();
    List<Snapshot> heard = new ArrayList<>();
    feed.values()
        .subscribe(
            each -> {
              throw new IllegalStateException("on purpose");
            },
            failures::add);
    feed.values().subscribe(heard::add);

    feed.publish(snapshot);

    assertThat(failures).hasSize(1);
    assertThat(heard).containsExactly(snapshot);
  }
}
