package dev.rollcall.controller.nginx;

import com.google.common.collect.ImmutableMap;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Cors;
import dev.rollcall.core.routes.HeaderName;
import dev.rollcall.core.routes.Policy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where one way in sends its requests.
 *
 * @param number names its variables, for which a route's name may be too long
 * @param shares for requests that no pin matches; one for each version of a split, or else one
 * @param pinned only pins whose version has a routable instance
 * @param otherwise the answer if there is no share
 */
record Destination(
    int number,
    List<Share> shares,
    List<Pinned> pinned,
    Handling handling,
    Optional<Cors> cors,
    Refusal otherwise) {
  record Share(int percent, Upstream upstream) {}

  record Pinned(Policy.Pin pin, Upstream upstream) {}

  /** Works out where a policy leads. The route's name labels its upstreams. */
  static Destination of(
      String route, int number, Policy policy, Optional<Service> service, Handling handling) {
    return new Destination(
        number,
        service.map(found -> shares(route, policy, found)).orElse(List.of()),
        service.map(found -> pinned(route, policy, found)).orElse(List.of()),
        handling,
        policy.cors(),
        Refusal.NO_INSTANCE);
  }

  /** The same way in, with nothing let through. */
  Destination closed() {
    return new Destination(
        number, List.of(), List.of(), Handling.PLAIN, cors, Refusal.INVALID_AUTH);
  }

  Stream<Upstream> upstreams() {
    return Stream.concat(
        shares.stream().map(Share::upstream), pinned.stream().map(Pinned::upstream));
  }

  /** An upstream's URL, a refusal's location, or a variable that holds either. */
  String target() {
    return targetFrom(0);
  }

  /** The split, and one map for each pin, which falls through to the next. */
  void writeChoices(ConfigText out) {
    if (shares.size() > 1) {
      writeSplit(out);
    }
    for (int i = 0; i < pinned.size(); i++) {
      Pinned each = pinned.get(i);
      out.map(
          subject(each.pin()),
          targetFrom(i),
          ImmutableMap.of(
              "\"~" + pattern(each.pin()) + "\"",
              each.upstream().url(),
              "default",
              targetFrom(i + 1)));
    }
  }

  private static List<Share> shares(String route, Policy policy, Service service) {
    List<Instance> targets = policy.targets(service);
    List<Share> shares = new ArrayList<>();
    for (Policy.Share share : policy.shares()) {
      List<Instance> own = targets.stream().filter(share::covers).toList();
      if (!own.isEmpty()) {
        shares.add(
            new Share(
                share.percent(),
                Upstream.of("share" + shares.size() + "." + route, policy, own, targets)));
      }
    }
    if (shares.size() > 1 || targets.isEmpty()) {
      return shares;
    }
    // A policy that asks for nothing special shares its service's upstream, and so its connections.
    boolean plain =
        policy.shares().isEmpty()
            && policy.preferZone().isEmpty()
            && policy.balance().orElse(Policy.Balance.ROUND_ROBIN) == Policy.Balance.ROUND_ROBIN;
    String label = plain ? "service." + service.name() : "route." + route;
    return List.of(new Share(100, Upstream.of(label, policy, targets, targets)));
  }

  private static List<Pinned> pinned(String route, Policy policy, Service service) {
    List<Pinned> pinned = new ArrayList<>();
    for (Policy.Pin pin : policy.pins().orElse(List.of())) {
      List<Instance> own = policy.targets(service, pin.version());
      if (!own.isEmpty()) {
        pinned.add(
            new Pinned(pin, Upstream.of("pin" + pinned.size() + "." + route, policy, own, own)));
      }
    }
    return pinned;
  }

  /**
   * By chance, which has no state for a reload to lose. The prefix makes it independent of the
   * sampling of requests, and the share of a version with no instance goes to the others.
   */
  private void writeSplit(ConfigText out) {
    Upstream last = shares.get(shares.size() - 1).upstream();
    int total = shares.stream().mapToInt(Share::percent).sum();
    out.block(
        "split_clients split:"
            + last.hashKey().orElse("$request_id")
            + " "
            + targetFrom(pinned.size()),
        () -> {
          for (Share share : shares.subList(0, shares.size() - 1)) {
            out.line(
                BigDecimal.valueOf(10_000L * share.percent() / total, 2)
                    + "% "
                    + share.upstream().url()
                    + ";");
          }
          out.line("* " + last.url() + ";");
        });
  }

  private String targetFrom(int pin) {
    if (pin < pinned.size()) {
      return "$rollcall_pin_" + number + "_" + pin;
    }
    return switch (shares.size()) {
      case 0 -> otherwise.location();
      case 1 -> shares.get(0).upstream().url();
      default -> "$rollcall_split_" + number;
    };
  }

  private static String subject(Policy.Pin pin) {
    return switch (pin.source()) {
      case HEADER -> "$http_" + new HeaderName(pin.name()).folded();
      case COOKIE -> "$http_cookie";
    };
  }

  /** A pattern, since a map's plain keys ignore letter case and $cookie_ takes few names. */
  private static String pattern(Policy.Pin pin) {
    String value = ConfigText.literal(pin.value());
    return switch (pin.source()) {
      case HEADER -> "^" + value + "$";
      case COOKIE -> "(?:^|;) *" + ConfigText.literal(pin.name()) + "=" + value + " *(?:;|$)";
    };
  }
}
