package dev.rollcall.core.etcd;

import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.history.Journal;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Writes one key for each event. */
final class EtcdJournal implements Journal {
  private final Etcd etcd;

  EtcdJournal(Etcd etcd) {
    this.etcd = etcd;
  }

  @Override
  public Mono<Void> add(List<Event> events) {
    return Txns.commitAll(etcd, events.stream().map(StoredEvent::put).toList());
  }

  @Override
  public Mono<Void> addOnce(Map<String, Event> byName) {
    return Txns.commitAll(
        etcd,
        byName.entrySet().stream()
            .map(
                each ->
                    Txns.when(
                        Txns.absent(Keys.event(each.getKey())),
                        StoredEvent.put(each.getKey(), each.getValue())))
            .toList());
  }

  @Override
  public Mono<Void> remove(Collection<Entry> entries) {
    return Txns.commitAll(
        etcd,
        entries.stream()
            .<Op>map(entry -> Op.delete(Keys.event(entry.name()), DeleteOption.DEFAULT))
            .toList());
  }
}
