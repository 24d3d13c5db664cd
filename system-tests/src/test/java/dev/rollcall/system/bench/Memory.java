package dev.rollcall.system.bench;

import dev.rollcall.system.rig.Etcd;
import dev.rollcall.system.rig.Gateway;
import dev.rollcall.system.rig.Server;
import java.util.Collection;

/** The resident megabytes of a whole install. */
record Memory(long registry, long controller, long etcd, long gateways) {
  static Memory of(Server registry, Server controller, Etcd etcd, Collection<Gateway> gateways) {
    return new Memory(
        Contenders.residentMegabytes(registry),
        Contenders.residentMegabytes(controller),
        Contenders.familyMegabytes(etcd.process()),
        gateways.stream().mapToLong(each -> Contenders.familyMegabytes(each.process())).sum());
  }

  long sum() {
    return registry + controller + etcd + gateways;
  }
}
