package dev.rollcall.core.bulletin;

import static java.util.stream.Collectors.joining;

import dev.rollcall.core.routes.Policy;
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
 */
public record RouteSummary(
    String name,
    String service,
    List<String> hosts,
    List<String> paths,
    List<Policy.Share> split,
    List<String> rules) {
  static RouteSummary of(Route route, Policy policy) {
    List<String> rules = new ArrayList<>();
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
        rules);
  }

  /** As in "shop.example.com/pay; v1 90%, v2 10%; strips the prefix". */
  String describe() {
    StringJoiner text = new StringJoiner("; ");
    text.add(
        paths.isEmpty()
            ? "the defaults of " + service
            : (hosts.isEmpty() ? "" : String.join(", ", hosts) + " ") + String.join(", ", paths));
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
