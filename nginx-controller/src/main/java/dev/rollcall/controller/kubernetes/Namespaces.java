package dev.rollcall.controller.kubernetes;

import static java.time.Duration.ofSeconds;

import com.google.common.collect.Maps;
import dev.rollcall.core.teams.Team;
import dev.rollcall.core.teams.TeamSource;
import dev.rollcall.core.teams.Teams;
import dev.rollcall.core.time.SteadyClock;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The namespaces that the controller reads: its own, and each team's. */
public final class Namespaces {
  private static final Duration RETRY_DELAY = ofSeconds(5);

  private final String own;
  private final TeamSource teams;
  private final OwnDeployment deployment;
  private final Duration relistInterval;
  private final SteadyClock clock;

  Namespaces(
      String own,
      TeamSource teams,
      OwnDeployment deployment,
      Duration relistInterval,
      SteadyClock clock) {
    this.relistInterval = relistInterval;
    this.own = own;
    this.teams = teams;
    this.deployment = deployment;
    this.clock = clock;
  }

  /** Throws if they have never been read, and cannot be now. */
  public Teams teams() {
    return teams.known().orElseGet(teams::reread);
  }

  /**
   * Empty for an object in the controller's own namespace, which may claim anything. A team that
   * was removed since the object was listed may claim nothing.
   */
  public Optional<Team> teamOf(HasMetadata object) {
    String namespace = object.getMetadata().getNamespace();
    return namespace.equals(own)
        ? Optional.empty()
        : Optional.of(teams().of(namespace).orElseGet(() -> Team.withOnly(namespace, List.of())));
  }

  /**
   * Watches one kind of object in all of them.
   *
   * @param objects gives those of one namespace
   * @param trim gives the part of an object to hold in memory
   */
  public <T extends HasMetadata> Watched<T> watch(
      String kind, Function<String, Informable<T>> objects, UnaryOperator<T> trim) {
    return new Watched<>(kind, objects, trim);
  }

  /** The objects of one kind. A team's namespace that cannot be read holds up no other. */
  public final class Watched<T extends HasMetadata> implements AutoCloseable {
    private final String kind;
    private final Function<String, Informed<T>> inform;
    private final Map<String, Informed<T>> byNamespace = new LinkedHashMap<>();
    private final Map<String, Instant> retryAt = new HashMap<>();
    private final Set<String> forbidden = ConcurrentHashMap.newKeySet();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    private Watched(String kind, Function<String, Informable<T>> objects, UnaryOperator<T> trim) {
      this.kind = kind;
      Runnable changed = () -> listeners.forEach(Runnable::run);
      this.inform =
          namespace -> new Informed<>(objects.apply(namespace), relistInterval, trim, changed);
      teams.onChange(changed);
    }

    public void onChange(Runnable listener) {
      listeners.add(listener);
    }

    /** Throws if the API server has yet to answer for one of the namespaces. */
    public synchronized List<T> list() {
      // A new leader must not act on the teams that it knew as a standby, which may be old.
      follow(byNamespace.isEmpty() ? teams.reread() : teams());
      List<T> all = new ArrayList<>();
      byNamespace.forEach((namespace, informed) -> all.addAll(list(namespace, informed)));
      return all;
    }

    /**
     * Whether an object, given as "KIND NAMESPACE/NAME", is in a namespace that may not be read.
     */
    public boolean isUnread(String object) {
      return forbidden.stream()
          .anyMatch(namespace -> object.startsWith(kind + " " + namespace + "/"));
    }

    /** The next use lists anew. */
    @Override
    public synchronized void close() {
      byNamespace.values().forEach(Informed::close);
      byNamespace.clear();
      retryAt.clear();
    }

    private void follow(Teams now) {
      List<String> wanted =
          Stream.concat(Stream.of(own), now.teams().stream().map(Team::namespace)).toList();
      wanted.forEach(namespace -> byNamespace.computeIfAbsent(namespace, inform));
      Map<String, Informed<T>> gone = Maps.filterKeys(byNamespace, each -> !wanted.contains(each));
      gone.values().forEach(Informed::close);
      gone.clear();
      retryAt.keySet().retainAll(wanted);
      forbidden.retainAll(wanted);
    }

    private List<T> list(String namespace, Informed<T> informed) {
      if (clock.instant().isBefore(retryAt.getOrDefault(namespace, Instant.MIN))) {
        return List.of();
      }
      try {
        List<T> found = informed.list();
        forbidden.remove(namespace);
        return found;
      } catch (KubernetesClientException e) {
        // A 404 means that the kind is not defined, so there are no such objects.
        if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN && !namespace.equals(own)) {
          forbidden.add(namespace);
          deployment.warn(
              "TeamUnreadable",
              "Cannot list the kind "
                  + kind
                  + " in "
                  + namespace
                  + ". Upgrade the chart, to make its Role again or to remove the team.");
        } else if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
          throw e;
        }
        retryAt.put(namespace, clock.instant().plus(RETRY_DELAY));
        return List.of();
      }
    }
  }
}
