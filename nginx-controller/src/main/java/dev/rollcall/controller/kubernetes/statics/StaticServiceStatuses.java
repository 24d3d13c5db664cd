package dev.rollcall.controller.kubernetes.statics;

import static java.time.Duration.ofMillis;

import dev.rollcall.controller.declared.Outcomes;
import dev.rollcall.controller.kubernetes.resources.Read;
import dev.rollcall.controller.kubernetes.resources.Refusal;
import dev.rollcall.controller.kubernetes.resources.StatusWriter;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.loop.Leadership;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.manifest.Declared;
import dev.rollcall.core.manifest.StaticService;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Keeps each StaticService's status true. */
@Component
@ConditionalOnBooleanProperty("rollcall.kubernetes.enabled")
final class StaticServiceStatuses implements Looping {
  private static final Duration INTERVAL = ofMillis(500);

  private final StaticServices resources;
  private final Outcomes outcomes;
  private final Catalog catalog;
  private final StatusWriter writer;
  private final Loop loop;

  StaticServiceStatuses(
      StaticServices resources,
      Outcomes outcomes,
      Catalog catalog,
      StatusWriter writer,
      Leadership leadership) {
    this.resources = resources;
    this.outcomes = outcomes;
    this.catalog = catalog;
    this.writer = writer;
    this.loop = new Loop("Reporting on static services", leadership.only(this::round));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }

  private Duration round() {
    for (Read<StaticService> each : resources.all()) {
      writer.write(each, standing(each.inForce().map(StaticService::instances).orElse(List.of())));
      loop.noteProgress();
    }
    return INTERVAL;
  }

  private StatusWriter.Standing standing(List<Declared> declared) {
    Services services = catalog.snapshot().services();
    List<InstanceKey> listed =
        declared.stream()
            .filter(
                each ->
                    services
                        .instance(each.key())
                        .flatMap(Instance::owner)
                        .filter(owner -> owner.object().equals(each.object()))
                        .isPresent())
            .map(Declared::key)
            .toList();
    return new StatusWriter.Standing(
        declared.stream()
            .flatMap(
                each ->
                    outcomes
                        .refusal(each)
                        .map(
                            why ->
                                new Refusal(
                                    "Refused",
                                    "The instance " + each.key().id() + " is refused: " + why))
                        .stream())
            .findFirst(),
        "The instances are valid.",
        declared.stream().allMatch(outcomes::isConfirmed),
        listed.size(),
        (int) listed.stream().filter(services::isRoutable).count());
  }
}
