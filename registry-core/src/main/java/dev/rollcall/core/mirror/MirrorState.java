package dev.rollcall.core.mirror;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Enums;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Change;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Kept;
import dev.rollcall.core.catalog.Maintenance;
import dev.rollcall.core.catalog.Maintenances;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import dev.rollcall.core.format.Keys;
import dev.rollcall.core.format.StoredCanary;
import dev.rollcall.core.format.StoredKept;
import dev.rollcall.core.format.Values;
import dev.rollcall.core.gateway.Controllers;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.gateway.Pools;
import dev.rollcall.core.store.KeyValue;
import dev.rollcall.core.store.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The catalog's keys, decoded. One thread writes; any may call the public methods. */
public final class MirrorState {
  private final Map<InstanceKey, Row> rows = new ConcurrentHashMap<>();
  private final Map<String, KeyValue> others = new ConcurrentHashMap<>();
  private volatile Map<Long, Kept> kept = Map.of();

  /** Each instance with its maintenance entries and its marks, which are stored apart from it. */
  private final Map<InstanceKey, Instance> shown = new HashMap<>();

  private final List<Change> changes = new ArrayList<>();
  private Maintenances maintenance = Maintenances.NONE;
  private PMap<String, Canary> canaries = HashTreePMap.empty();

  /** The services whose instances may need other {@link TrialMark}s. */
  private final Set<String> toMark = new HashSet<>();

  private Services services = Services.NONE;
  private GatewayReport gateways = GatewayReport.NONE;
  private final Map<String, PoolReport> pools = new TreeMap<>();
  private Controllers controllers = Controllers.NONE;
  private Revision revision = Head.NONE.revision();

  public Optional<Row> row(InstanceKey key) {
    return Optional.ofNullable(rows.get(key));
  }

  public Collection<Row> rows() {
    return rows.values();
  }

  /** A key of the catalog that is not an instance's. */
  public Optional<KeyValue> key(String key) {
    return Optional.ofNullable(others.get(key));
  }

  /** The instances that the reaper keeps, by {@link Keys#hash}. */
  public Map<Long, Kept> kept() {
    return kept;
  }

  /** Whether a key is one that {@link #lasting} would give. */
  static boolean isLasting(String key) {
    return key.startsWith(Keys.INSTANCES)
        || key.startsWith(Keys.MAINTENANCE)
        || key.startsWith(Keys.CANARIES)
        || key.startsWith(Keys.POOLS)
        || key.equals(Keys.KEPT);
  }

  /** The keys that must outlast a wipe, with their values. */
  Map<String, ByteString> lasting() {
    Map<String, ByteString> values = new TreeMap<>();
    rows.forEach((key, row) -> values.put(Keys.instance(key), Values.encode(row.instance())));
    others.values().stream()
        .filter(each -> isLasting(each.key()))
        .forEach(each -> values.put(each.key(), each.value()));
    return values;
  }

  /** The revision that wrote each key. The caller may change the map. */
  Map<String, Long> revisions() {
    Map<String, Long> revisions = new HashMap<>();
    rows.forEach((key, row) -> revisions.put(Keys.instance(key), row.revision()));
    others.forEach((key, stored) -> revisions.put(key, stored.revision()));
    return revisions;
  }

  /** Replaces the state with a listing. */
  void load(List<KeyValue> keys, Revision listedAt) {
    Set<String> listed = keys.stream().map(KeyValue::key).collect(toSet());
    Stream.concat(rows.keySet().stream().map(Keys::instance), others.keySet().stream())
        .filter(key -> !listed.contains(key))
        .toList()
        .forEach(key -> apply(new KeyValue(key, ByteString.EMPTY, 0, 0, 0)));
    // Instances come last, so that each is shown once, with its maintenance and its mark.
    keys.stream()
        .sorted(comparing(each -> each.key().startsWith(Keys.INSTANCES)))
        .forEach(this::apply);
    revision = listedAt;
  }

  void apply(KeyValue change) {
    String key = change.key();
    if (key.startsWith(Keys.INSTANCES)) {
      applyInstance(change);
    } else if (key.startsWith(Keys.CATALOG)) {
      others.compute(key, (same, old) -> change.isDeleted() ? null : change);
      applyOther(change);
    }
    // A pool's report names a revision, so it cannot make one.
    if ((isLasting(key) && !key.startsWith(Keys.POOLS)) || key.equals(Keys.BARRIER)) {
      revision = new Revision(revision.epoch(), change.revision());
    }
  }

  /** Gives a snapshot with what has changed since the last call. */
  Snapshot take(boolean stale) {
    Services before = services;
    services = services.with(changes);
    markTrials(before);
    List<Change> recent = List.copyOf(changes);
    changes.clear();
    return new Snapshot(
        revision,
        stale,
        services,
        recent,
        maintenance,
        canaries,
        Pools.of(pools.values(), gateways, controllers));
  }

  /** A failed version's marks change when it becomes its service's last resort, or ceases to be. */
  private void markTrials(Services before) {
    changes.stream()
        .map(each -> each.key().service())
        .filter(canaries::containsKey)
        .filter(
            name ->
                before.namedOrEmpty(name).hasUnfailedInstance()
                    != services.namedOrEmpty(name).hasUnfailedInstance())
        .forEach(toMark::add);
    if (toMark.isEmpty()) {
      return;
    }
    int unmarked = changes.size();
    for (String name : toMark) {
      Service service = services.namedOrEmpty(name);
      Canary canary = canaries.get(name);
      (canary == null
              ? Lists.transform(service.instances(), each -> each.withTrial(null))
              : canary.mark(service).instances())
          .forEach(this::show);
    }
    toMark.clear();
    services = services.with(changes.subList(unmarked, changes.size()));
  }

  private void applyInstance(KeyValue change) {
    Optional<InstanceKey> key = change.decode(each -> Keys.asInstance(each.key()));
    if (change.isDeleted()) {
      key.ifPresent(this::remove);
    } else {
      // An unreadable record keeps its last fields, with the revision that a delete must name.
      change
          .decode(Row::decode)
          .or(
              () ->
                  key.flatMap(this::row)
                      .map(old -> new Row(old.instance(), change.revision(), change.lease() != 0)))
          .ifPresent(this::put);
    }
  }

  private void put(Row row) {
    Instance stored = row.instance();
    // An equal instance is kept, so that a listing does not leave two copies in memory.
    Instance same = row(stored.key()).map(Row::instance).filter(stored::equals).orElse(stored);
    rows.put(same.key(), new Row(same, row.revision(), row.onEtcdLease()));
    Instance marked = maintenance.mark(same).withKept(markOf(same));
    String service = same.key().service();
    Canary canary = canaries.get(service);
    show(canary == null ? marked : canary.mark(marked, services.namedOrEmpty(service)));
  }

  private void remove(InstanceKey key) {
    if (rows.remove(key) != null) {
      changes.add(new Change(key, shown.remove(key), null));
    }
  }

  private void show(Instance next) {
    Instance before = shown.get(next.key());
    if (!next.equals(before)) {
      shown.put(next.key(), next);
      changes.add(new Change(next.key(), before, next));
    }
  }

  private void applyOther(KeyValue change) {
    String key = change.key();
    if (key.equals(Keys.GATEWAYS)) {
      gateways = decoded(key, Values::decodeReport).orElse(GatewayReport.NONE);
    } else if (key.startsWith(Keys.POOLS)) {
      pools.compute(
          key,
          (same, old) -> key(key).flatMap(each -> each.decode(Values::decodePool)).orElse(null));
    } else if (key.equals(Keys.KEPT)) {
      kept = decoded(key, StoredKept::decode).orElse(Map.of());
      rows.forEach(
          (each, row) -> show(requireNonNull(shown.get(each)).withKept(markOf(row.instance()))));
    } else if (key.startsWith(Keys.MAINTENANCE)) {
      change.decode(each -> Keys.asMaintenance(key)).ifPresent(name -> applyMaintenance(name, key));
    } else if (key.startsWith(Keys.CANARIES)) {
      String service = key.substring(Keys.CANARIES.length());
      canaries =
          decoded(key, StoredCanary::decode)
              .map(found -> canaries.plus(service, found))
              .orElse(canaries.minus(service));
      toMark.add(service);
    } else if (key.startsWith(Keys.CONTROLLERS)) {
      Map<String, Controllers.Role> roles = new HashMap<>(controllers.roles());
      Controllers.Role role =
          Enums.getIfPresent(Controllers.Role.class, change.text()).or(Controllers.Role.STANDBY);
      roles.compute(
          key.substring(Keys.CONTROLLERS.length()),
          (name, old) -> change.isDeleted() ? null : role);
      controllers = new Controllers(roles, controllers.installations());
    } else if (key.startsWith(Keys.INSTALLATIONS)) {
      Map<String, String> installations = new HashMap<>(controllers.installations());
      installations.compute(
          key.substring(Keys.INSTALLATIONS.length()),
          (name, old) -> change.isDeleted() ? null : change.text());
      controllers = new Controllers(controllers.roles(), installations);
    }
  }

  /**
   * Starting or lifting an entry reaches readers as ordinary changes to the instances it covers.
   */
  private void applyMaintenance(String name, String key) {
    Optional<Maintenance> before = maintenance.named(name);
    Optional<Maintenance> after = decoded(key, value -> Values.decodeMaintenance(name, value));
    if (before.equals(after)) {
      return;
    }
    Map<String, Maintenance> entries = new HashMap<>(maintenance.byName());
    entries.compute(name, (same, old) -> after.orElse(null));
    maintenance = new Maintenances(entries);
    Stream.concat(before.stream(), after.stream())
        .flatMap(entry -> shown.values().stream().filter(entry.selector()::matches))
        .map(maintenance::mark)
        .toList()
        .forEach(this::show);
  }

  private <T> Optional<T> decoded(String key, Function<ByteString, T> decoder) {
    return key(key).flatMap(stored -> stored.decode(each -> decoder.apply(each.value())));
  }

  private @Nullable Kept markOf(Instance stored) {
    return kept.isEmpty()
        ? stored.kept()
        : kept.getOrDefault(Keys.hash(stored.key()), stored.kept());
  }
}
