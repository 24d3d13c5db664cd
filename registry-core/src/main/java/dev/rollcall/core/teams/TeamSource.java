package dev.rollcall.core.teams;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Follows the teams, so that they change with no restart. It asks the API server, since the kubelet
 * takes a minute or more to refresh a mounted ConfigMap. The last list stays while that fails.
 */
public final class TeamSource implements Looping {
  private static final Logger log = LoggerFactory.getLogger(TeamSource.class);
  private static final Duration INTERVAL = ofSeconds(2);

  private final TeamSettings settings;
  private final Function<String, Map<String, String>> configMaps;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Loop loop = new Loop("Reading the teams", this::round);
  private volatile @Nullable Teams teams;

  /** Takes a function that gives a ConfigMap's data by its name, or throws. */
  public TeamSource(TeamSettings settings, Function<String, Map<String, String>> configMaps) {
    this.settings = settings;
    this.configMaps = configMaps;
    this.teams = settings.teamsConfigMap() == null ? new Teams(settings.teams()) : null;
  }

  @Override
  public List<Loop> loops() {
    return settings.teamsConfigMap() == null ? List.of() : List.of(loop);
  }

  /** Empty until they have been read once. */
  public Optional<Teams> known() {
    return Optional.ofNullable(teams);
  }

  /** Blocks, and throws if they cannot be read. */
  public synchronized Teams reread() {
    Map<String, String> data =
        Optional.ofNullable(settings.teamsConfigMap()).map(configMaps).orElse(Map.of());
    Teams next =
        new Teams(
            Stream.concat(
                    settings.teams().stream(),
                    new TreeMap<>(data)
                        .entrySet().stream().map(each -> parse(each.getKey(), each.getValue())))
                .toList());
    if (!next.equals(teams)) {
      teams = next;
      log.info("The teams are {}", next.teams().stream().map(Team::namespace).toList());
      listeners.forEach(Runnable::run);
    }
    return next;
  }

  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  private Duration round() {
    reread();
    return INTERVAL;
  }

  private static Team parse(String namespace, String json) {
    Fields fields =
        Fields.of(namespace, JsonMapper.shared().readTree(json))
            .allowOnly(List.of("services", "hosts", "paths", "pools", "auth"), List.of());
    List<String> pools = fields.commaList("pools");
    return new Team(
        namespace,
        fields.commaList("services"),
        fields.commaList("hosts"),
        fields.commaList("paths"),
        pools.isEmpty() ? List.of(PoolReport.DEFAULT) : pools,
        fields.commaList("auth"));
  }
}
