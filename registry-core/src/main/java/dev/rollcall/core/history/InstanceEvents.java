package dev.rollcall.core.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.Ejection;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Health;
import dev.rollcall.core.catalog.HealthFailure;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.KeepReason;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Puts a write to an instance into words. */
public final class InstanceEvents {
  private InstanceEvents() {}

  /** Gives none if nothing changed that people see. */
  public static List<Event> between(@Nullable Instance before, Instance after, Stamp stamp) {
    InstanceKey key = after.key();
    if (before == null) {
      return List.of(stamp.event(Event.Kind.REGISTERED, key, arrival(after)));
    }
    List<Event> events = new ArrayList<>();
    String differences = differences(before, after);
    if (!differences.isEmpty()) {
      events.add(stamp.event(Event.Kind.CHANGED, key, differences));
    }
    Status override = after.override();
    if (override != before.override()) {
      events.add(
          override == null
              ? stamp.event(
                  Event.Kind.RESTORED, key, "The override " + before.override() + " was removed")
              : stamp.event(Event.Kind.OVERRIDDEN, key, override.name()));
    }
    if (after.health() != before.health() && after.health() != Health.UNCHECKED) {
      HealthFailure failure = after.healthFailure();
      events.add(
          stamp.event(
              Event.Kind.HEALTH,
              key,
              after.health() + (failure == null ? "" : ": " + failure.cause())));
    }

    Ejection ejection = after.ejection();
    if (!Objects.equals(ejection, before.ejection())) {
      events.add(
          ejection == null
              ? stamp.event(Event.Kind.RETURNED, key, "Its ejection has ended")
              : stamp.event(Event.Kind.EJECTED, key, ejection.describe()));
    }
    return events;
  }

  public static Event deregistered(Instance instance, Stamp stamp) {
    return stamp.event(
        Event.Kind.DEREGISTERED,
        instance.key(),
        instance
                .owner()
                .map(
                    owner ->
                        "The "
                            + owner.object()
                            + " has gone, is not ready or no longer declares it. ")
                .orElse("")
            + "It was at "
            + place(instance.endpoint()));
  }

  public static Event expired(Instance instance, Stamp stamp) {
    Kept kept = instance.kept();
    return stamp.event(
        Event.Kind.EXPIRED,
        instance.key(),
        (kept == null
                ? "No heartbeat came within its TTL of " + instance.lifetime().ttlSeconds() + " s"
                : "It was kept because "
                    + kept.cause().explanation()
                    + ", until its time ran out, it stopped answering or a newer instance took its"
                    + " address")
            + ". It was at "
            + arrival(instance));
  }

  /**
   * One event for each service of which instances have begun or ceased to be kept. Its id is empty.
   */
  public static List<Event> keeping(
      Map<String, KeepReason> before, Map<String, KeepReason> after, Stamp stamp) {
    return Sets.symmetricDifference(before.keySet(), after.keySet()).stream()
        .map(
            service ->
                stamp.event(
                    Event.Kind.KEPT,
                    service,
                    "",
                    Optional.ofNullable(after.get(service))
                        .map(
                            cause ->
                                "Instances are kept without heartbeats, because "
                                    + cause.explanation())
                        .orElse("No instance is kept any more")))
        .toList();
  }

  private static String arrival(Instance instance) {
    Traits traits = instance.traits();
    StringJoiner text = new StringJoiner(", ").add(place(instance.endpoint()));
    Optional.ofNullable(traits.zone()).ifPresent(zone -> text.add("zone " + zone));
    Optional.ofNullable(traits.version()).ifPresent(version -> text.add("version " + version));
    if (instance.effectiveStatus() != Status.UP) {
      text.add(instance.effectiveStatus().name());
    }
    instance.owner().ifPresent(owner -> text.add("declared by the " + owner.object()));
    return text.toString();
  }

  private static String place(Endpoint endpoint) {
    String port = " port " + endpoint.port();
    String address = endpoint.address();
    return endpoint.host()
        + port
        + (address == null || address.equals(endpoint.host()) ? "" : " (" + address + port + ")");
  }

  /** Metadata is named by its keys alone, since values can be large. */
  private static String differences(Instance before, Instance after) {
    if (before.registration().equals(after.registration())) {
      return "";
    }
    StringJoiner text = new StringJoiner(", ");
    Map<String, String> old = fields(before);
    fields(after)
        .forEach(
            (name, value) -> {
              if (!value.equals(old.get(name))) {
                text.add(name + " from " + old.get(name) + " to " + value);
              }
            });
    if (!Objects.equals(before.registration().healthCheck(), after.registration().healthCheck())) {
      text.add("its health check");
    }
    Sets.symmetricDifference(
            before.traits().metadata().entrySet(), after.traits().metadata().entrySet())
        .stream()
        .map(entry -> "metadata " + entry.getKey())
        .distinct()
        .forEach(text::add);
    return text.toString();
  }

  private static Map<String, String> fields(Instance instance) {
    Endpoint endpoint = instance.endpoint();
    Traits traits = instance.traits();
    return ImmutableMap.<String, String>builder()
        .put("status", instance.registration().status().name())
        .put("host", endpoint.host())
        .put("address", requireNonNullElse(endpoint.address(), "none"))
        .put("port", String.valueOf(endpoint.port()))
        .put("protocol", endpoint.protocol().lowerCase())
        .put("scheme", endpoint.scheme().lowerCase())
        .put("TLS name", requireNonNullElse(endpoint.tlsName(), "none"))
        .put("weight", String.valueOf(traits.weight()))
        .put("zone", requireNonNullElse(traits.zone(), "none"))
        .put("version", requireNonNullElse(traits.version(), "none"))
        .put("TTL", instance.lifetime().ttlSeconds() + " s")
        .buildOrThrow();
  }
}
