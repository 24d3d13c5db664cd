package dev.rollcall.controller.presence;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.protobuf.ByteString;
import dev.rollcall.controller.platform.Identity;
import dev.rollcall.controller.platform.Installation;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.gateway.Controllers;
import dev.rollcall.core.lease.Presence;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Keeps this controller listed in etcd, so that the registry can tell when none runs or leads. */
@Component
final class Announcer implements Looping {
  private final Catalog catalog;
  private final Presence presence;
  private final Identity identity;
  private final Installation installation;
  private final Leadership leadership;

  Announcer(
      Catalog catalog,
      Presence presence,
      Identity identity,
      Installation installation,
      Leadership leadership) {
    this.installation = installation;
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
    // The role has a key of its own, in the form that release 0.2.0 reads.
    presence
        .post(
            Map.of(
                Keys.CONTROLLERS + identity.name(),
                ByteString.copyFromUtf8(role.name()),
                Keys.INSTALLATIONS + identity.name(),
                ByteString.copyFromUtf8(
                    role == Controllers.Role.LEADER ? installation.name() : "")))
        .block();
    return ofSeconds(1);
  }
}
