package dev.rollcall.core.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Selector;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A maintenance entry as etcd holds it. It is a storage format: see docs/storage.md. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record StoredMaintenance(
    @Nullable String host,
    @Nullable String zone,
    @Nullable String service,
    @Nullable String version,
    @Nullable Boolean site,
    @Nullable String reason,
    @Nullable String actor,
    long sinceMillis) {
  static StoredMaintenance of(Maintenance entry) {
    Selector selector = entry.selector();
    return new StoredMaintenance(
        selector.host(),
        selector.zone(),
        selector.service(),
        selector.version(),
        selector.site() ? true : null,
        entry.reason(),
        entry.actor(),
        entry.since().toEpochMilli());
  }

  Maintenance toEntry(String name) {
    return new Maintenance(
        name,
        new Selector(host, zone, service, version, Boolean.TRUE.equals(site)),
        reason,
        actor,
        Instant.ofEpochMilli(sinceMillis));
  }
}
