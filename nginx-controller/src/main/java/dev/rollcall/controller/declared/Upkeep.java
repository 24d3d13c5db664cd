package dev.rollcall.controller.declared;

import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.admission.HostNames;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Leases;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Supervisor;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Renews this installation's declared instances, and follows their host names. */
@Component
final class Upkeep {
  private static final int RENEWALS_PER_TTL = 24;
  private static final int CONCURRENCY = 32;

  private final Catalog catalog;
  private final Leases leases;
  private final HostNames names;
  private final Installation installation;
  private final DeclaredSettings settings;
  private final Supervisor supervisor;
  private final Loop renewing;
  private final Loop following;

  Upkeep(
      Catalog catalog,
      Leases leases,
      HostNames names,
      Installation installation,
      DeclaredSettings settings,
      Leadership leadership,
      Supervisor supervisor) {
    this.catalog = catalog;
    this.leases = leases;
    this.names = names;
    this.installation = installation;
    this.settings = settings;
    this.supervisor = supervisor;
    this.renewing = new Loop("Renewing declared instances", leadership.only(this::renew));
    this.following = new Loop("Following host names", leadership.only(this::follow));
  }

  @PostConstruct
  void start() {
    supervisor.supervise(renewing);
    supervisor.supervise(following);
  }

  private Duration renew() {
    Flux.fromStream(catalog.snapshot().services().instances().filter(own()))
        .flatMap(
            each -> leases.renew(each.key()).doOnTerminate(renewing::noteProgress), CONCURRENCY)
        .blockLast();
    return settings.ttl().dividedBy(RENEWALS_PER_TTL);
  }

  private Duration follow() {
    return names.follow(own(), following::noteProgress);
  }

  private Predicate<Instance> own() {
    String name = settings.nameOf(installation);
    return instance -> instance.isDeclaredBy(name);
  }
}
