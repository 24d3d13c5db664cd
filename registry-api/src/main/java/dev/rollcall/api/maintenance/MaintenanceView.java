package dev.rollcall.api.maintenance;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Selector;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.input.Fields;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance entry as the API shows it.
 *
 * @param instances how many it covers now
 * @param withoutZone as the last, only in the answer to a PUT
 */
record MaintenanceView(
    String name,
    @Nullable String host,
    @Nullable String zone,
    @Nullable String service,
    @Nullable String version,
    boolean site,
    @Nullable String reason,
    @Nullable String actor,
    Instant since,
    int instances,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer withoutZone,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> warnings) {
  private static final List<String> FIELDS =
      List.of("host", "zone", "service", "version", "site", "reason");
  private static final List<String> ANSWER_ONLY =
      List.of("name", "actor", "since", "instances", "withoutZone", "warnings");

  /** Every entry, sorted by name. */
  static List<MaintenanceView> allOf(Snapshot snapshot) {
    Multiset<String> covered = HashMultiset.create();
    snapshot
        .services()
        .instances()
        .forEach(each -> each.maintenance().forEach(entry -> covered.add(entry.name())));
    return snapshot.maintenance().all().stream()
        .map(entry -> of(entry, covered.count(entry.name()), null, null))
        .toList();
  }

  static MaintenanceView of(
      Maintenance entry,
      int instances,
      @Nullable Integer withoutZone,
      @Nullable List<String> warnings) {
    Selector selector = entry.selector();
    return new MaintenanceView(
        entry.name(),
        selector.host(),
        selector.zone(),
        selector.service(),
        selector.version(),
        selector.site(),
        entry.reason(),
        entry.actor(),
        entry.since(),
        instances,
        withoutZone,
        warnings);
  }

  static Fields read(byte[] body) {
    return Fields.of("body", Bodies.parseJson(body)).allowOnly(FIELDS, ANSWER_ONLY);
  }

  static Selector selector(Fields body) {
    return new Selector(
        part(body, "host"),
        part(body, "zone"),
        part(body, "service"),
        part(body, "version"),
        body.flag("site").orElse(false));
  }

  /** A blank part, as from a script's unset variable, must not widen the entry. */
  private static @Nullable String part(Fields body, String name) {
    return body.node(name)
        .map(
            given ->
                body.text(name)
                    .orElseThrow(
                        () ->
                            new InvalidInputException(
                                name, "is blank; give it a value, or leave it out")))
        .orElse(null);
  }
}
