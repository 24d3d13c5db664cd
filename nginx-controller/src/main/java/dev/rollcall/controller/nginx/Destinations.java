package dev.rollcall.controller.nginx;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.routes.Cors;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where every way in leads. A service that the gateway does not carry has no destination.
 *
 * @param byWay by the value of {@code $rollcall_way}: a {@link Way}'s key, or a service's name
 *     after a slash, which keeps one named "default" from being read as a keyword, or after {@link
 *     Exports#WAY}
 * @param logins the services that routes ask about requests, by name. No way need lead to them.
 */
record Destinations(
    Map<String, Destination> byWay, Map<String, Destination> logins, Exports exports) {
  List<Handling> handlings() {
    return byWay.values().stream().map(Destination::handling).distinct().toList();
  }

  /** Only those of one server's ways in. */
  List<Handling> handlingsOn(Port port) {
    return byWay.entrySet().stream()
        .filter(each -> each.getKey().startsWith(Exports.WAY) == (port == Port.PEER))
        .map(each -> each.getValue().handling())
        .distinct()
        .toList();
  }

  CrossOrigin crossOrigin() {
    Map<String, Cors> rules = new TreeMap<>();
    byWay.forEach((way, destination) -> destination.cors().ifPresent(rule -> rules.put(way, rule)));
    return new CrossOrigin(rules);
  }

  /**
   * Also defines {@code $rollcall_target}, and {@code $rollcall_next}, the location to go to.
   *
   * @param warming as in {@link NginxRenderer}
   */
  void write(ConfigText out, Predicate<String> isBusy, Map<InstanceKey, Integer> warming) {
    Set<Destination> all = Sets.newIdentityHashSet();
    List<Destination> distinct =
        Stream.concat(byWay.values().stream(), logins.values().stream()).filter(all::add).toList();
    writeUpstreams(out, distinct, isBusy, warming);
    writePeerNames(out, distinct, "$rollcall_service", "$rollcall_peer_name");
    if (!logins.isEmpty()) {
      for (String name : List.of("may_ask", "login", "login_name")) {
        out.map("\"\"", "$rollcall_" + name, Map.of());
      }
      writePeerNames(out, logins.values(), "$rollcall_login", "$rollcall_login_name");
    }
    if (distinct.stream().anyMatch(each -> each.handling().sticky())) {
      Upstream.defineCookie(out);
    }
    distinct.forEach(destination -> destination.writeChoices(out));
    out.map("$rollcall_way", "$rollcall_target", Maps.transformValues(byWay, Destination::target));
    Map<String, String> handlings = new LinkedHashMap<>(Map.of("default", Handling.PLAIN.next()));
    byWay.forEach(
        (way, destination) -> {
          if (!destination.handling().equals(Handling.PLAIN)) {
            handlings.put(way, destination.handling().next());
          }
        });
    out.map("$rollcall_way", "$rollcall_handling", handlings);
    List<Remote> remotes = distinct.stream().flatMap(each -> each.remote().stream()).toList();
    if (!remotes.isEmpty()) {
      writeRemotes(out, remotes);
    }
    out.map(
        "$rollcall_target",
        "$rollcall_next",
        ImmutableMap.of(
            "\"\"",
            Refusal.NO_ROUTE.location(),
            Refusal.NO_INSTANCE.location(),
            remotes.isEmpty() ? "$rollcall_target" : "$rollcall_elsewhere",
            Refusal.INVALID_AUTH.location(),
            "$rollcall_target",
            "default",
            "$rollcall_handling"));
  }

  /** Defines {@code $rollcall_site}, the peers' URL, and the location that leads there. */
  private void writeRemotes(ConfigText out, List<Remote> remotes) {
    Remote.define(out, remotes);
    Map<String, String> urls = new TreeMap<>();
    Map<String, String> locations =
        new TreeMap<>(Map.of("default", Refusal.NO_INSTANCE.location()));
    byWay.forEach(
        (way, destination) ->
            destination
                .remote()
                .ifPresent(
                    remote -> {
                      urls.put(way, remote.url());
                      locations.put(way, destination.handling().elsewhere());
                    }));
    out.map("$rollcall_way", "$rollcall_site", urls);
    out.map("$rollcall_way", "$rollcall_elsewhere", locations);
  }

  /** For each request nginx searches its upstreams in order, so the busy ones come first. */
  private static void writeUpstreams(
      ConfigText out,
      List<Destination> all,
      Predicate<String> isBusy,
      Map<InstanceKey, Integer> warming) {
    Map<String, Upstream> byLabel = new TreeMap<>();
    all.stream()
        .flatMap(Destination::upstreams)
        .forEach(upstream -> byLabel.put(upstream.label(), upstream));
    // A kilobyte for each server and upstream, rounded up so that most changes leave the size
    // alone.
    int entries =
        byLabel.values().stream()
            .mapToInt(upstream -> 1 + upstream.servers().size() + upstream.backups().size())
            .sum();
    byLabel.values().stream()
        .sorted(comparing(upstream -> !isBusy.test(upstream.service())))
        .forEach(
            upstream ->
                upstream.write(
                    out, (entries / 1024 + 2) * 1024, isBusy.test(upstream.service()), warming));
  }

  /** The names that instances registered, where TLS sends them or a redirect may hold them. */
  private static void writePeerNames(
      ConfigText out, Collection<Destination> all, String service, String variable) {
    Map<String, String> names = new TreeMap<>();
    all.forEach(
        destination ->
            destination
                .upstreams()
                .flatMap(Upstream::instances)
                .filter(
                    each ->
                        each.endpoint().scheme() == Scheme.HTTPS
                            || destination.handling().rewriteRedirects())
                .filter(each -> each.endpoint().name().isPresent())
                .forEach(
                    each ->
                        names.putIfAbsent(
                            each.key().service()
                                + " "
                                + each.endpoint().authority().toLowerCase(Locale.ROOT),
                            each.endpoint().name().orElseThrow() + ":" + each.endpoint().port())));
    if (!names.isEmpty()) {
      // Volatile, since each try of a request has another peer.
      out.block(
          "map \"" + service + " $rollcall_peer\" " + variable,
          () -> {
            out.line("volatile;");
            names.forEach((peer, name) -> out.line("\"" + peer + "\" " + name + ";"));
          });
    }
  }
}
