package dev.rollcall.controller.ejection;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.controller.traffic.Sample;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.RouteParser;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** Plays seeded traffic to one service, on a virtual clock. */
class OutliersTest {
  private static final Duration ROUND = ofMillis(200);

  private final Random random = new Random(7);
  private final Map<String, Instance> instances = new TreeMap<>();
  private final Map<String, Double> failureShares = new HashMap<>();
  private final List<String> ejected = new ArrayList<>();
  private final List<Duration> lengths = new ArrayList<>();
  private Outliers outliers = new Outliers(ofSeconds(30), () -> "east");
  private List<Policy> ways = List.of(Policy.NONE);
  private Instant now = Instant.EPOCH;
  private double perSecond = 100;
  private int weight = 1;
  private int errorWeight = 1;
  private double due;
  private int turn;

  @ParameterizedTest
  @CsvSource({"0.1, 1.0", "1, 1.0", "100, 1.0", "100, 0.7", "1000, 1.0"})
  void anInstanceThatMostlyFailsIsEjectedWithinFiveSecondsOfItsFifthFailure(
      double rate, double share) {
    have(3);
    perSecond = rate;
    play(ofMinutes(1));
    failureShares.put("0", share);

    for (int failures = 0; failures < 5; ) {
      failures += play(ROUND);
    }
    play(ofSeconds(4));

    assertThat(ejected).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource({"5000, 10, 1", "5000, 10, 10", "20000, 100, 1", "20000, 100, 10", "300, 100, 1"})
  void underSamplingTooOnceTheCountsAreClear(int rate, int weight, int errorWeight) {
    have(3);
    sample(rate, weight, errorWeight);
    play(ofSeconds(5));
    failureShares.put("0", 1.0);

    play(ofSeconds(5));

    assertThat(ejected).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource({
    "3, 5, 1, 0.02", "3, 100, 1, 0.02", "50, 1000, 1, 0.02", "3, 5000, 10, 0.02",
        "3, 5000, 100, 0.02",
    "3, 100, 1, 0.2", "3, 100, 1, 0.6", "10, 2000, 100, 0.6", "3, 100, 1, 1.0", "3, 2000, 100, 1.0"
  })
  void tenMinutesOfErrorsEverywhereEjectNobodyAndNeitherDoesTheirEnd(
      int count, int rate, int weight, double share) {
    have(count);
    sample(rate, weight, 1);
    play(ofSeconds(10));

    instances.keySet().forEach(id -> failureShares.put(id, share));
    play(ofMinutes(10));
    failureShares.clear();
    play(ofSeconds(30));

    assertThat(ejected).isEmpty();
  }

  @Test
  void eachEjectionIsLongerUpToFiveMinutesUntilTheInstanceHasBeenWellForAWhile() {
    have(2);
    perSecond = 20;
    failureShares.put("0", 1.0);
    while (lengths.size() < 6) {
      play(ROUND);
    }
    failureShares.clear();
    play(ofMinutes(16));
    failureShares.put("0", 1.0);
    play(ofSeconds(5));

    assertThat(lengths)
        .extracting(Duration::toSeconds)
        .containsExactly(30L, 60L, 120L, 240L, 300L, 300L, 30L);
  }

  @Test
  void aCallerWhoseRequestsFailWhereverTheyGoTakesOutHalfAtMost() {
    have(5);

    for (int round = 0; round < 1500; round++) {
      failureShares.clear();
      failureShares.put(service().routable().get(0).key().id(), 1.0);
      play(ROUND);
      assertThat(instances.values().stream().filter(each -> each.ejection() != null))
          .hasSizeLessThanOrEqualTo(2);
    }

    assertThat(ejected).hasSizeGreaterThan(2);
  }

  @Test
  void theLastInstanceThatASplitLeadsToStaysOrReturns() {
    have(4);
    List.of("0", "1").forEach(id -> instances.put(id, versioned(id, "blue")));
    List.of("2", "3").forEach(id -> instances.put(id, versioned(id, "green")));
    ways =
        List.of(
            policy(
                "{'split': [{'version': 'blue', 'percent': 100}, {'version': 'green', 'percent':"
                    + " 0}]"));
    failureShares.putAll(Map.of("0", 1.0, "1", 1.0));

    play(ofSeconds(10));
    assertThat(ejected).hasSize(1);

    instances.remove(ejected.contains("0") ? "1" : "0");
    play(ROUND);
    assertThat(service().routable()).hasSize(3);
  }

  @Test
  void turningEjectionOffEndsItAlsoUnderANewLeaderButNotInAnotherInstallation() {
    have(2);
    failureShares.put("0", 1.0);
    play(ofSeconds(5));

    ways = List.of(policy("{'ejection': false"));
    outliers = new Outliers(ofSeconds(30), () -> "west");
    play(ofSeconds(5));
    assertThat(service().routable()).hasSize(1);
    outliers = new Outliers(ofSeconds(30), () -> "east");
    play(ofSeconds(15));

    assertThat(ejected).hasSize(1);
    assertThat(service().routable()).hasSize(2);
  }

  @Test
  void triesThatTimeOutCountAgainstWhatSiblingsDidWhileTheyWaited() {
    have(2);
    Instant began = now;
    outliers.note(key("1"), new Sample(Optional.empty(), 0, 1, 1, began, began.plusMillis(5)));
    now = now.plusSeconds(60);
    IntStream.range(0, 5)
        .forEach(
            each ->
                outliers.note(key("0"), new Sample(Optional.of("timeout"), 0, 1, 1, began, now)));
    perSecond = 0;

    play(ofSeconds(2));

    assertThat(ejected).containsExactly("0");
  }

  @Test
  void aQuietInstanceIsNotEjectedForAnOutageThatItSharedWithABusyOne() {
    have(2);
    perSecond = 0;

    for (double share : List.of(1.0, 0.0)) {
      failureShares.putAll(Map.of("0", share, "1", share));
      for (int each = 1; each <= 1000; each++) {
        request(key(each % 20 == 0 ? "0" : "1"), now.plusMillis(10L * (each % 20)));
        if (each % 20 == 19) {
          play(ROUND);
        }
      }
    }

    assertThat(ejected).isEmpty();
  }

  private void have(int count) {
    IntStream.range(0, count)
        .mapToObj(String::valueOf)
        .forEach(id -> instances.put(id, Instances.at("pay", id)));
  }

  private void sample(int rate, int weight, int errorWeight) {
    this.perSecond = rate;
    this.weight = weight;
    this.errorWeight = errorWeight;
  }

  /** Gives the number of failures. */
  private int play(Duration time) {
    int failures = 0;
    for (Instant end = now.plus(time); now.isBefore(end); ) {
      List<Instance> routable = service().routable();
      due += perSecond / 5;
      int requests = (int) due;
      due -= requests;
      for (int each = 0; each < requests; each++) {
        failures +=
            request(
                routable.get(turn++ % routable.size()).key(),
                now.plus(ROUND.multipliedBy(each).dividedBy(requests)));
      }
      now = now.plus(ROUND);
      decide();
    }
    return failures;
  }

  private int request(InstanceKey key, Instant at) {
    boolean fails = random.nextDouble() < failureShares.getOrDefault(key.id(), 0.0);
    int stands = fails ? errorWeight : weight;
    if (random.nextInt(stands) == 0) {
      outliers.note(
          key,
          new Sample(
              Optional.of("status 503").filter(cause -> fails),
              0,
              stands,
              Math.max(weight, errorWeight),
              at,
              at));
    }
    return fails ? 1 : 0;
  }

  private void decide() {
    instances.replaceAll(
        (id, each) ->
            each.ejection() != null && now.isAfter(each.ejection().until())
                ? each.withEjection(null)
                : each);
    for (Service service : outliers.inQuestion(Services.of(instances.values()), now)) {
      for (Outliers.Decision decision : outliers.decide(service, ways, now, now)) {
        InstanceKey key = decision.instance().key();
        instances.put(key.id(), decision.instance().withEjection(decision.mark().orElse(null)));
        decision
            .mark()
            .ifPresent(
                mark -> {
                  assertThat(2 * mark.failures()).isGreaterThan(mark.tries());
                  outliers.ejected(key, mark, now);
                  ejected.add(key.id());
                  lengths.add(mark.length());
                });
      }
    }
  }

  private Service service() {
    return new Service("pay", instances.values());
  }

  private static InstanceKey key(String id) {
    return new InstanceKey("pay", id);
  }

  private static Instance versioned(String id, String version) {
    return Instances.of(
        "pay",
        id,
        Instances.at("pay", id).endpoint(),
        Status.UP,
        new Traits(1, null, version, Map.of()));
  }

  private static Policy policy(String start) {
    return RouteParser.parse(
            "pay", JsonMapper.shared().readTree((start + ", 'service': 'pay'}").replace('\'', '"')))
        .policy();
  }
}
