package dev.rollcall.core.bulletin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.rollcall.core.routes.Auth;
import dev.rollcall.core.routes.CanaryRules;
import dev.rollcall.core.routes.Cors;
import dev.rollcall.core.routes.Policy;
import dev.rollcall.core.routes.PoolNames;
import dev.rollcall.core.routes.RateLimit;
import dev.rollcall.core.routes.Retry;
import dev.rollcall.core.routes.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * One way in to a service, with its service's defaults filled in.
 *
 * @param paths empty, as the hosts are, for the route that holds those defaults
 * @param split the percent for each version; empty if all instances share the traffic
 * @param rules its pins and other settings, in words
 * @param pools those that have this way in; empty for a service's defaults
 * @param standIns the versions that take the traffic since none in the split can; the empty text
 *     for instances with no version
 * @param logins the services that it asks about each request
 */
public record RouteSummary(
    String name,
    String service,
    List<String> hosts,
    List<String> paths,
    List<Policy.Share> split,
    List<String> rules,
    List<String> pools,
    List<String> standIns,
    List<String> logins) {

  /** A bulletin of release 0.2.0 lacks the last three. */
  public RouteSummary {
    pools = requireNonNullElse(pools, paths.isEmpty() ? List.of() : List.of(PoolNames.DEFAULT));
    standIns = requireNonNullElse(standIns, List.of());
    logins = requireNonNullElse(logins, List.of());
  }

  static RouteSummary of(Route route, Policy policy, List<Auth> checks, List<String> standIns) {
    List<String> rules = new ArrayList<>();
    Policy.explain(standIns).ifPresent(rules::add);
    policy
        .pins()
        .orElse(List.of())
        .forEach(
            pin ->
                rules.add(
                    "the %s %s: %s goes to version %s"
                        .formatted(words(pin.source()), pin.name(), pin.value(), pin.version())));
    policy.preferZone().ifPresent(zone -> rules.add("prefers the zone " + zone));
    policy.balance().ifPresent(balance -> rules.add("balanced by " + words(balance)));
    policy.timeout().ifPresent(timeout -> rules.add("timeout " + timeout.toMillis() + " ms"));
    policy.maxBodyBytes().ifPresent(bytes -> rules.add("bodies up to " + bytes + " bytes"));
    policy.rewriteRedirects().filter(on -> on).ifPresent(on -> rules.add("rewrites redirects"));
    policy.retry().map(Retry::describe).ifPresent(rules::add);
    policy.rateLimit().map(RateLimit::describe).ifPresent(rules::add);
    policy.cors().map(Cors::describe).ifPresent(rules::add);
    checks.stream().map(Auth::describe).forEach(rules::add);
    policy.slowStart().ifPresent(time -> rules.add("slow start of " + time.toSeconds() + " s"));
    policy.canary().map(CanaryRules::describe).ifPresent(rules::add);
    policy.ejection().filter(on -> !on).ifPresent(off -> rules.add("ejects no instance"));
    policy.verifyTls().ifPresent(on -> rules.add(on ? "verifies TLS" : "does not verify TLS"));
    if (route.stripPrefix()) {
      rules.add("strips the prefix");
    }
    return new RouteSummary(
        route.name(),
        route.service(),
        route.hosts(),
        route.paths().stream().map(path -> path.isEmpty() ? "/" : path).toList(),
        policy.shares(),
        rules,
        route.pools(),
        standIns,
        checks.stream().map(Auth::service).toList());
  }

  /** A way in by the service's name, which follows these defaults. */
  RouteSummary byName(String way, String pool, List<String> byHosts, String path) {
    return new RouteSummary(
        way, service, byHosts, List.of(path), split, rules, List.of(pool), standIns, logins);
  }

  /** As in "shop.example.com/pay; v1 90%, v2 10%; strips the prefix". */
  String describe() {
    StringJoiner text = new StringJoiner("; ");
    text.add(
        paths.isEmpty()
            ? "the defaults of " + service
            : (hosts.isEmpty() ? "" : String.join(", ", hosts) + " ") + String.join(", ", paths));
    if (!List.of(PoolNames.DEFAULT).containsAll(pools)) {
      text.add("in the pool " + String.join(", ", pools));
    }
    if (!split.isEmpty()) {
      text.add(
          split.stream()
              .map(share -> share.version() + " " + share.percent() + "%")
              .collect(joining(", ")));
    }
    rules.forEach(text::add);
    return text.toString();
  }

  private static String words(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
