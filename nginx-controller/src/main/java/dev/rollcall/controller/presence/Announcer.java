package dev.rollcall.controller.presence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.protobuf.ByteString;
import dev.rollcall.controller.platform.Identity;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.gateway.Controllers;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Keeps this controller listed in etcd, so that the registry can tell when none runs or leads. */
@Component
final class Announcer implements Looping {
  private final Catalog catalog;
  private final Presence presence;
  private final Identity identity;
  private final Leadership leadership;

  Announcer(Catalog catalog, Presence presence, Identity identity, Leadership leadership) {
    this.catalog = catalog;
    this.presence = presence;
    this.identity = identity;
    this.leadership = leadership;
  }

  @Override
  public List<Loop> loops() {
    return List.of(new Loop("Announcing this controller", this::round));
  }

  private Duration round() {
    if (!catalog.isCurrent()) {
      return ofMillis(100);
    }
    Controllers.Role role =
        leadership.isLeader() ? Controllers.Role.LEADER : Controllers.Role.STANDBY;
    presence.post(Keys.CONTROLLERS + identity.name(), ByteString.copyFromUtf8(role.name())).block();
    return ofSeconds(1);
  }
}
