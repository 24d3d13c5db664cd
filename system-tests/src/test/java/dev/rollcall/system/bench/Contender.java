package dev.rollcall.system.bench;

import static dev.rollcall.system.bench.Deployment.INSTANCES;
import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.bench.Contenders.Tuning;
import dev.rollcall.system.rig.Child;
import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Eureka;
import dev.rollcall.system.rig.Server;

/** A new Eureka, or a new registry on a new etcd, that the whole fleet has registered with. */
final class Contender implements AutoCloseable {
  static final int CHANGES_A_SECOND = 5;

  final String name;
  final Server server;

  /** Null for Eureka. */
  final Etcd etcd;

  /** Registrations a second, from the moment that it was ready. */
  final double coldRate;

  private final Names names;
  private final Child changes;

  private Contender(String name, Etcd etcd, Server server, Names names) {
    this.names = names;
    this.name = name;
    this.etcd = etcd;
    this.server = server.awaitReady();
    this.coldRate = load("register").rateOfOneEach();
    // wrk does not see the status of an answer that has no headers.
    eventually(
        () ->
            assertThat(new Eureka(server.url()).json("/apps").findValuesAsString("instanceId"))
                .hasSize(INSTANCES));
    this.changes = load("register").inBackground(CHANGES_A_SECOND);
  }

  static Contender rollcall(Tuning tuning, Etcd etcd, Names names) {
    return new Contender("Rollcall, " + tuning, etcd, Contenders.registry(tuning, etcd), names);
  }

  static Contender eureka(Tuning tuning, Names names) {
    return new Contender("Eureka, " + tuning, null, Contenders.eureka(tuning), names);
  }

  Wrk load(String operation) {
    return Wrk.of(server.url(), "eureka-" + operation, 0, INSTANCES, names);
  }

  @Override
  public void close() {
    changes.close();
    server.close();
    if (etcd != null) {
      etcd.close();
    }
  }
}
