package dev.rollcall.core.gateway;

import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.text.NamePatterns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every pool of gateways on this etcd, and the controllers that keep them up to date. */
public record Pools(List<PoolReport> all, Controllers controllers) {

  public static final Pools NONE = of(List.of(), GatewayReport.NONE, Controllers.NONE);

  /**
   * Never gives an empty list of pools, since no report at all confirms nothing.
   *
   * @param shared the one report of release 0.2.0. It stands in for a leader that has no other.
   */
  public static Pools of(
      Collection<PoolReport> reports, GatewayReport shared, Controllers running) {
    List<PoolReport> all = new ArrayList<>(reports);
    Set<String> reporting = reports.stream().map(PoolReport::installation).collect(toSet());
    if (reports.isEmpty() || !reporting.containsAll(running.ledInstallations())) {
      // After a rollback, the older controller speaks for the same gateways.
      all.removeIf(
          each ->
              running.leads(PoolReport.UNNAMED)
                  && !running.leads(each.installation())
                  && !Collections.disjoint(each.progress().names(), shared.names()));
      all.add(new PoolReport(PoolReport.UNNAMED, PoolReport.DEFAULT, NamePatterns.ALL, shared));
    }
    return new Pools(List.copyOf(all), running);
  }

  public Optional<PoolReport> find(String installation, String name) {
    return all.stream().filter(each -> each.is(installation, name)).findFirst();
  }

  /** Why changes cannot reach some gateways, if that is known. */
  public Optional<String> obstacle() {
    return lackOfLeader()
        .or(() -> all.stream().flatMap(each -> obstacleOf(each).stream()).findFirst());
  }

  public Optional<String> obstacleOf(PoolReport pool) {
    if (pool.installation().equals(PoolReport.UNNAMED)) {
      return lackOfLeader().or(() -> Optional.ofNullable(pool.progress().problem()));
    }
    if (controllers.leads(pool.installation())) {
      return Optional.ofNullable(pool.progress().problem());
    }
    return Optional.of(
        lackOfLeader().map(why -> why + ". ").orElse("")
            + "The "
            + pool.title()
            + " has no leading controller, and holds up drains. Run `rollcall gateways forget "
            + pool.installation()
            + " "
            + pool.name()
            + "` if its gateways are gone for good");
  }

  private Optional<String> lackOfLeader() {
    if (controllers.leader().isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        controllers.names().isEmpty()
            ? "No controller is running"
            : "No controller leads; a frozen one may hold the claim");
  }
}
