package dev.rollcall.core.etcd;

import dev.rollcall.core.catalog.ControllerRecords;
import dev.rollcall.core.catalog.Controllers;
import dev.rollcall.core.catalog.GatewayReport;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.options.PutOption;
import reactor.core.publisher.Mono;

/** Keeps the gateway report, and one leased key for each running controller. */
final class EtcdControllerRecords implements ControllerRecords {
  private static final int PRESENCE_TTL_SECONDS = 5;

  /** No lease has this id, but a request to renew it takes the same path as any other. */
  private static final long CANARY_LEASE = 1;

  private final Etcd etcd;

  EtcdControllerRecords(Etcd etcd) {
    this.etcd = etcd;
  }

  @Override
  public Mono<Void> report(GatewayReport report) {
    return etcd.call(client -> client.getKVClient().get(Keys.GATEWAYS))
        .map(
            found ->
                found.getKvs().isEmpty() ? ByteSequence.EMPTY : found.getKvs().get(0).getValue())
        .map(replaced -> Values.encode(report, replaced))
        .flatMap(value -> etcd.call(client -> client.getKVClient().put(Keys.GATEWAYS, value)))
        .then();
  }

  @Override
  public Mono<Void> announce(String controller, Controllers.Role role) {
    ByteSequence key = Keys.controller(controller);
    ByteSequence value = Values.encode(role);
    return renew(key, value)
        .filter(renewed -> !renewed)
        .flatMap(absent -> etcd.grant(PRESENCE_TTL_SECONDS))
        .map(lease -> PutOption.builder().withLeaseId(lease).build())
        .flatMap(leased -> etcd.call(client -> client.getKVClient().put(key, value, leased)))
        .then();
  }

  @Override
  public Mono<Void> canaryHeartbeat() {
    return Etcd.inTime(etcd.renew(CANARY_LEASE)).then();
  }

  private Mono<Boolean> renew(ByteSequence key, ByteSequence value) {
    return Etcd.inTime(
        etcd.call(client -> client.getKVClient().get(key))
            .flatMap(
                found ->
                    found.getKvs().stream().noneMatch(stored -> stored.getValue().equals(value))
                        ? Mono.just(false)
                        : etcd.renew(found.getKvs().get(0).getLease())));
  }
}
