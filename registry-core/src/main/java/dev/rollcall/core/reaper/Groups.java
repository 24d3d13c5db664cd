package dev.rollcall.core.reaper;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.lease.Lease;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts which groups of instances have fallen silent together. */
final class Groups {
  /** The fleet, a zone, or those of a service that share a TTL. */
  private record Group(KeepReason kind, String name, int ttlSeconds) {}

  private static final Group FLEET = new Group(KeepReason.FLEET, "", 0);

  private static final class Tally {
    int heard;
    int silent;
    boolean anyExpired;
    @Nullable String service;
    boolean severalServices;

    boolean isSilent(KeepReason kind) {
      return kind == KeepReason.SERVICE
          ? silent >= 2 && heard == 0
          : silent > heard && severalServices;
    }
  }

  /** A silent group, and whether the TTL of any in it has run out. */
  record Together(KeepReason cause, boolean anyExpired) {}

  /** Of the groups that are silent. */
  private final Map<Group, Tally> tallies = new HashMap<>();

  Groups(List<Lease> silent, List<Lease> all, Instant now) {
    for (Lease lease : silent) {
      String service = lease.instance().key().service();
      for (Group group : groupsOf(lease)) {
        Tally tally = tallies.computeIfAbsent(group, first -> new Tally());
        tally.silent++;
        tally.anyExpired |= now.isAfter(lease.end());
        tally.severalServices |= tally.service != null && !tally.service.equals(service);
        tally.service = service;
      }
    }
    tallies.entrySet().removeIf(each -> !each.getValue().isSilent(each.getKey().kind()));
    // A few that are heard usually settle every group, however large the fleet is.
    all.stream()
        .takeWhile(each -> !tallies.isEmpty())
        .filter(each -> !each.isSilent(now))
        .forEach(each -> groupsOf(each).forEach(this::countHeard));
  }

  /** The widest of an instance's groups that is silent. */
  Optional<Together> around(Lease lease) {
    for (Group group : groupsOf(lease)) {
      Tally tally = tallies.get(group);
      if (tally != null) {
        return Optional.of(new Together(group.kind(), tally.anyExpired));
      }
    }
    return Optional.empty();
  }

  private void countHeard(Group group) {
    Tally tally = tallies.get(group);
    if (tally != null) {
      tally.heard++;
      if (!tally.isSilent(group.kind())) {
        tallies.remove(group);
      }
    }
  }

  /** Widest first. Only an instance that has been seen to send heartbeats counts. */
  private static List<Group> groupsOf(Lease lease) {
    Instance instance = lease.instance();
    if (instance.owner().isPresent() || (lease.isReaped() && !lease.isProven())) {
      return List.of();
    }
    String zone = instance.traits().zone();
    Group service =
        new Group(KeepReason.SERVICE, instance.key().service(), instance.lifetime().ttlSeconds());
    return zone == null
        ? List.of(FLEET, service)
        : List.of(FLEET, new Group(KeepReason.ZONE, zone.toLowerCase(Locale.ROOT), 0), service);
  }
}
