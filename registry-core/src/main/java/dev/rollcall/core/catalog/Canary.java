package dev.rollcall.core.catalog;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has become of the versions of one service with a canary. Versions are those of {@link
 * Instance#trialVersion}, and their letter case is ignored.
 *
 * @param installation whose controller judges the trials
 * @param route the name of the route that asks for them
 * @param verdicts the newest last
 * @param candidate the version on trial; after a failure it stays while it has an instance
 * @param reason the last thing that happened, for people
 */
public record Canary(
    String installation,
    String route,
    List<Verdict> verdicts,
    @Nullable Candidate candidate,
    String reason,
    Instant since) {
  /** Of versions that have no instance. */
  private static final int VERDICTS_KEPT = 30;

  /** As the API shows it. */
  public enum State {
    STABLE,
    RUNNING,
    FAILED
  }

  /**
   * How one version's trial ended.
   *
   * @param listed whether it had an instance when the controller last looked
   */
  public record Verdict(String version, boolean passed, boolean listed, String reason) {
    public Verdict withListed(boolean next) {
      return new Verdict(version, passed, next, reason);
    }
  }

  /**
   * A trial.
   *
   * @param step from 1
   * @param began when its first step did
   */
  public record Candidate(String version, int step, int steps, int percent, Instant began) {}

  public Canary {
    verdicts = List.copyOf(verdicts);
  }

  public static Canary of(String installation, String route, Instant now) {
    return new Canary(
        installation, route, List.of(), null, "No version has had a routable instance yet.", now);
  }

  /** A version as sentences name it. */
  public static String name(String version) {
    return version.isEmpty() ? "(no version)" : version;
  }

  /** The versions of the instances that the gateway could carry, the longest registered first. */
  public static List<String> versionsOf(List<Instance> instances) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return instances.stream()
        .filter(each -> each.endpoint().protocol() != Protocol.TCP)
        .sorted(comparing(Instance::registeredAt))
        .map(Instance::trialVersion)
        .filter(seen::add)
        .toList();
  }

  public State state() {
    if (candidate == null) {
      return State.STABLE;
    }
    return verdictOn(candidate.version()).isPresent() ? State.FAILED : State.RUNNING;
  }

  /** Why it is in its state. The reason may be about another version than the candidate. */
  public String explanation() {
    return candidate == null
        ? reason
        : verdictOn(candidate.version()).map(Verdict::reason).orElse(describe(candidate));
  }

  /** The trial, if it has no verdict yet. */
  public Optional<Candidate> running() {
    return Optional.ofNullable(candidate).filter(found -> state() == State.RUNNING);
  }

  /** The last version to pass, of those with an instance if there are any. */
  public Optional<String> stable() {
    return verdicts.stream()
        .filter(Verdict::passed)
        .reduce((older, newer) -> older.listed() && !newer.listed() ? older : newer)
        .map(Verdict::version);
  }

  public Optional<Verdict> verdictOn(String version) {
    return verdicts.stream().filter(each -> each.version().equalsIgnoreCase(version)).findFirst();
  }

  public boolean hasPassed(String version) {
    return verdictOn(version).filter(Verdict::passed).isPresent();
  }

  public boolean hasStableAmong(List<Instance> instances) {
    return versionsOf(instances).stream().anyMatch(this::hasPassed);
  }

  public Canary passing(String version, String why, Instant now) {
    return judging(new Verdict(version, true, true, why)).without(version).because(why, now);
  }

  public Canary failing(String version, String why, Instant now) {
    return judging(new Verdict(version, false, true, why)).because(why, now);
  }

  /** The version's next routable instance begins a trial. */
  public Canary forgetting(String version, String why, Instant now) {
    return withVerdicts(othersThan(version)).without(version).because(why, now);
  }

  public Canary withCandidate(@Nullable Candidate next) {
    return new Canary(installation, route, verdicts, next, reason, since);
  }

  public Canary withVerdicts(List<Verdict> next) {
    List<Verdict> kept = new ArrayList<>(next);
    List<Verdict> gone = next.stream().filter(each -> !each.listed()).toList();
    kept.removeAll(gone.subList(0, Math.max(0, gone.size() - VERDICTS_KEPT)));
    return new Canary(installation, route, kept, candidate, reason, since);
  }

  public Canary because(String why, Instant now) {
    return new Canary(installation, route, verdicts, candidate, why, now);
  }

  public Canary judgedBy(String nextInstallation, String nextRoute) {
    return new Canary(nextInstallation, nextRoute, verdicts, candidate, reason, since);
  }

  /** Gives the service with each instance's mark. */
  public Service mark(Service service) {
    Service strict = marked(service, TrialMark.Kind.FAILED);
    return strict.hasUnfailedInstance() ? strict : marked(service, TrialMark.Kind.LAST_RESORT);
  }

  /** Marks one instance as those of a service that is marked already. */
  public Instance mark(Instance instance, Service among) {
    return marked(
        instance, among.hasUnfailedInstance() ? TrialMark.Kind.FAILED : TrialMark.Kind.LAST_RESORT);
  }

  private Service marked(Service service, TrialMark.Kind ifFailed) {
    return new Service(
        service.name(), Lists.transform(service.instances(), each -> marked(each, ifFailed)));
  }

  private Instance marked(Instance instance, TrialMark.Kind ifFailed) {
    return instance.withTrial(
        instance.endpoint().protocol() == Protocol.TCP
            ? null
            : markOf(instance.trialVersion(), ifFailed).orElse(null));
  }

  private Optional<TrialMark> markOf(String version, TrialMark.Kind ifFailed) {
    Verdict verdict = verdictOn(version).orElse(null);
    if (verdict != null) {
      String remark =
          ifFailed == TrialMark.Kind.FAILED ? "" : " It takes traffic while nothing else can.";
      return Optional.of(new TrialMark(ifFailed, 0, verdict.reason() + remark))
          .filter(mark -> !verdict.passed());
    }
    if (candidate != null && candidate.version().equalsIgnoreCase(version)) {
      return Optional.of(
          new TrialMark(TrialMark.Kind.ON_TRIAL, candidate.percent(), describe(candidate)));
    }
    return stable()
        .map(
            any ->
                new TrialMark(
                    TrialMark.Kind.WAITING,
                    0,
                    "Version %s waits for its trial, which needs a routable instance and no other trial."
                        .formatted(name(version))));
  }

  public static String describe(Candidate trial) {
    return "Version %s is on trial with up to %d%% of the requests, in step %d of %d."
        .formatted(name(trial.version()), trial.percent(), trial.step(), trial.steps());
  }

  private Canary judging(Verdict verdict) {
    return withVerdicts(
        Stream.concat(othersThan(verdict.version()).stream(), Stream.of(verdict)).toList());
  }

  private List<Verdict> othersThan(String version) {
    return verdicts.stream().filter(each -> !each.version().equalsIgnoreCase(version)).toList();
  }

  private Canary without(String version) {
    return candidate != null && candidate.version().equalsIgnoreCase(version)
        ? withCandidate(null)
        : this;
  }
}
