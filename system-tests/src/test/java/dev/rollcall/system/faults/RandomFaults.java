package dev.rollcall.system.faults;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static dev.rollcall.system.rig.Waits.timed;
import static dev.rollcall.system.rig.Waits.upTo;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import dev.rollcall.client.Instance;
import dev.rollcall.client.Rollcall;
import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.TokenFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Strikes real processes with faults that a seed draws, under traffic and churn. scripts/faults
 * runs its subclasses side by side. A seed fixes the schedule, but not how the processes
 * interleave.
 */
@Tag("faults")
abstract class RandomFaults {
  private static final Duration TIME_TO_AGREE = ofSeconds(30);
  private static final Duration PROOF = ofSeconds(3);

  /** Only instances that have outlived their first TTL are kept when they fall silent together. */
  private static final Duration TIME_TO_PROVE = ofSeconds(6);

  /** How many members etcd has. Seeds that draw another number are left to another subclass. */
  abstract int members();

  private Stream<Schedule> schedules() {
    int rounds = Integer.getInteger("rounds", 5);
    long end = System.nanoTime() + ofMinutes(Integer.getInteger("minutes", 0)).toNanos();
    return Stream.concat(
            Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(System.getProperty("seeds", ""))
                .map(Long::valueOf),
            new Random().longs(0, 1_000_000).boxed().takeWhile(seed -> System.nanoTime() - end < 0))
        .map(seed -> Schedule.draw(seed, rounds))
        .filter(schedule -> schedule.members() == members());
  }

  @TestFactory
  Stream<DynamicTest> noInvariantBreaks() {
    return schedules().map(schedule -> dynamicTest("seed " + schedule.seed(), () -> run(schedule)));
  }

  private static void run(Schedule schedule) {
    System.out.println(schedule);
    try (Installation site = new Installation(schedule.members());
        Fleet fleet = new Fleet(site, schedule.seed());
        Rollcall client =
            Rollcall.builder()
                .url(site.apis().get(0).url())
                .url(site.apis().get(1).url())
                .token(TokenFile.ADMIN)
                .build()) {
      eventually(() -> assertAgreement(site, fleet, client));
      try (Traffic traffic = new Traffic(site);
          Ledger ledger = new Ledger(site.apis())) {
        fleet.startChurn(traffic);
        throughout(TIME_TO_PROVE, () -> assertThat(site.gateway.generation()).isPositive());
        schedule.rounds().forEach(round -> play(schedule.seed(), round, site));
        fleet.stopChurn();
        Duration agreed =
            timed(
                () -> {
                  ledger.finish();
                  upTo(TIME_TO_AGREE.plus(PROOF))
                      .during(PROOF)
                      .untilAsserted(() -> assertAgreement(site, fleet, client));
                });

        assertSoftly(
            all -> {
              all.check(ledger::assertNothingLostOrBroughtBack);
              all.check(traffic::assertNoFailure);
              all.check(fleet::assertNoRequestAfterADrain);
            });
        System.out.printf(
            "FIGURE seed %d: %d writes acknowledged, %d drains confirmed, agreement after %d s%n",
            schedule.seed(),
            ledger.acknowledged(),
            fleet.confirmedDrains(),
            agreed.minus(PROOF).toSeconds());
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(schedule + "\n" + e.getMessage(), e);
    }
  }

  /** A round ends when every program is back, or a later fault would make a third. */
  private static void play(long seed, Schedule.Round round, Installation site) {
    Flux.fromIterable(round.strikes())
        .flatMap(
            strike ->
                Mono.delay(ofSeconds(strike.after()), Schedulers.boundedElastic())
                    .doOnNext(tick -> tell(seed, strike.fault() + " begins"))
                    .map(tick -> strike.fault().strike(site))
                    .delayElement(ofSeconds(strike.lasting()), Schedulers.boundedElastic())
                    .doOnNext(Runnable::run)
                    .doOnNext(ended -> tell(seed, strike.fault() + " has ended")))
        .blockLast();
    site.programs().forEach(each -> each.server().awaitReady());

    Mono.delay(ofSeconds(round.calm())).block();
  }

  private static void tell(long seed, String event) {
    System.out.println(Instant.now() + " seed " + seed + ": " + event);
  }

  private static void assertAgreement(Installation site, Fleet fleet, Rollcall client) {
    String file = Project.read(site.upstreams.resolve("rollcall.conf"));
    for (String service : Installation.SERVICES) {
      Set<String> truth = fleet.livingIds(service);
      for (Api api : site.apis()) {
        assertThat(api.ids(service)).as("a lookup").hasSameElementsAs(truth);
        assertThat(api.kept(service)).as("kept").isEmpty();
      }
      assertThat(client.instances(service))
          .as("the client")
          .extracting(Instance::id)
          .hasSameElementsAs(truth);
      assertThat(routed(file, service)).as("the gateway's file").hasSameElementsAs(truth);
    }
    assertThat(
            routed(
                Project.read(site.publicUpstreams.resolve("rollcall.conf")),
                Installation.PUBLIC_SERVICE))
        .as("the public pool's file")
        .hasSameElementsAs(fleet.livingIds(Installation.PUBLIC_SERVICE));
    assertThat(file.lines().limit(2))
        .as("the file that nginx serves")
        .anyMatch(line -> line.contains(" " + site.gateway.generation() + ";"));
  }

  private static List<String> routed(String file, String service) {
    String upstream = file.substring(file.indexOf(".service." + service));
    return Pattern.compile("; # (\\S+)")
        .matcher(upstream.substring(0, upstream.indexOf('}')))
        .results()
        .map(found -> found.group(1))
        .toList();
  }
}
