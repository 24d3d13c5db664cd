package dev.rollcall.client;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistrationTest {

  private static final String PATH = "/v1/services/pay/instances/a%20b";

  @AutoClose private final ScriptedRegistry first = new ScriptedRegistry();
  @AutoClose private final ScriptedRegistry second = new ScriptedRegistry();
  private final AtomicReference<String> token = new AtomicReference<>("one");

  @AutoClose
  private final Rollcall client =
      Rollcall.builder()
          .url(first.url())
          .url(second.url())
          .token(token::get)
          .drainTimeout(Duration.ZERO)
          .build();

  @Test
  void registersOnceAndThenSendsHeartbeatsWithTheCurrentToken() {
    register();
    token.set("two");

    await().until(() -> first.authorizations.contains("Bearer two"));

    assertThat(first.requests.get(0)).startsWith("PUT " + PATH + " {");
    assertThat(List.copyOf(first.requests).stream().skip(1))
        .containsOnly("PUT " + PATH + "/heartbeat");
  }

  @Test
  void registersAgainWithItsStatusWhenAHeartbeatGets404() {
    register().setStatus(Status.DOWN);
    await().until(() -> registrationsAsDown() == 1);

    first.status = request -> request.contains("/heartbeat") ? 404 : 201;

    await().until(() -> registrationsAsDown() > 1);
  }

  @Test
  void movesToTheNextReplicaOnA503AndDoesNotRegisterAgain() {
    register();

    first.status = request -> 503;

    await().until(() -> !second.requests.isEmpty());
    assertThat(second.requests).containsOnly("PUT " + PATH + "/heartbeat");
  }

  @Test
  void startsWhileTheRegistryIsDown() {
    first.status = request -> 503;
    second.setDown(true);
    Registration registration = start();
    await().until(() -> first.requests.size() > 1);
    assertThat(registration.isRegistered()).isFalse();

    second.setDown(false);

    await().until(registration::isRegistered);
  }

  @Test
  void aDrainAsksAgainUntilItIsConfirmed() {
    Registration registration = register();
    AtomicInteger deletes = new AtomicInteger();
    first.status =
        request -> !request.startsWith("DELETE") ? 204 : deletes.incrementAndGet() < 3 ? 202 : 200;

    assertThat(registration.drain(ofSeconds(30))).isTrue();

    assertThat(deletes).hasValue(3);
    assertThat(registration.isRegistered()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {202, 403, 503})
  void aDrainThatIsNotConfirmedSaysSo(int status) {
    Registration registration = register();
    first.status = second.status = request -> status;

    assertThat(registration.drain(ofMillis(100))).isFalse();
  }

  @Test
  void aHeartbeatThatHangsDoesNotHoldUpADrain() {
    Registration registration =
        client.register(InstanceSpec.builder("pay", "127.0.0.1", 80).ttl(ofHours(1)).build());
    await().until(registration::isRegistered);
    CompletableFuture<Integer> heartbeat = new CompletableFuture<>();
    first.status = request -> request.contains("/heartbeat") ? heartbeat.join() : 200;
    second.status = first.status;
    registration.setStatus(Status.UP);
    await().until(() -> heartbeat.getNumberOfDependents() > 0);

    assertThat(registration.drain(ofSeconds(30))).isTrue();

    assertThat(heartbeat.getNumberOfDependents()).as("no second try of it has begun").isOne();
    heartbeat.complete(204);
  }

  @Test
  void aDrainGivesUpWhileItsOwnRequestStillHangs() {
    Registration registration = register();
    CompletableFuture<Integer> delete = new CompletableFuture<>();
    first.status = second.status = request -> request.startsWith("DELETE") ? delete.join() : 204;

    assertThat(registration.drain(ofMillis(100))).isFalse();

    assertThat(delete.getNumberOfDependents())
        .as("the request has not yet timed out and moved on")
        .isLessThan(2);
    delete.complete(200);
  }

  @Test
  void aDrainDoesNotWaitOutTheLongerTimeoutOfAnother() {
    Registration registration = register();
    AtomicBoolean confirming = new AtomicBoolean();
    first.status = second.status = request -> confirming.get() ? 200 : 202;
    CompletableFuture<Boolean> patient =
        CompletableFuture.supplyAsync(() -> registration.drain(ofSeconds(10)));
    await().until(() -> !registration.isRegistered());

    assertThat(registration.drain(ofMillis(100))).isFalse();

    confirming.set(true);
    assertThat(patient.join()).isTrue();
  }

  private long registrationsAsDown() {
    return first.requests.stream().filter(request -> request.contains("\"DOWN\"")).count();
  }

  private Registration register() {
    Registration registration = start();
    await().until(registration::isRegistered);
    return registration;
  }

  private Registration start() {
    return client.register(
        InstanceSpec.builder("pay", "127.0.0.1", 80).id("a b").ttl(ofSeconds(4)).build());
  }
}
