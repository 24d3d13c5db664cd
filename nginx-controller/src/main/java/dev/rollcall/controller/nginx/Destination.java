package dev.rollcall.controller.nginx;

import com.google.common.collect.ImmutableMap;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.TrialShares;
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
 * @param shares for requests that no pin matches; one for each side of a split or a trial
 * @param pinned only pins whose version has a routable instance
 * @param remote takes the requests if there is no share, and a GET that no instance answers
 * @param otherwise the answer if there is neither
 */
record Destination(
    int number,
    List<Share> shares,
    List<Pinned> pinned,
    Handling handling,
    Optional<Cors> cors,
    Optional<Remote> remote,
    Refusal otherwise) {
  static final Destination EMPTY =
      new Destination(
          -1,
          List.of(),
          List.of(),
          Handling.PLAIN,
          Optional.empty(),
          Optional.empty(),
          Refusal.NO_INSTANCE);

  /** Its size counts against those of the other shares. */
  record Share(long size, Upstream upstream) {}

  private record Part(long size, List<Instance> instances) {
    /** The candidates come first, so that their callers stay with them as the step rises. */
    Stream<Part> byTrial() {
      TrialShares trial = TrialShares.of(instances);
      return Stream.of(
          new Part(size * trial.basisPoints(), trial.candidates()),
          new Part(size * (TrialShares.WHOLE - trial.basisPoints()), trial.stable()));
    }
  }

  record Pinned(Policy.Pin pin, Upstream upstream) {}

  /** Works out where a policy leads. The route's name labels its upstreams. */
  static Destination of(
      String route,
      int number,
      Policy policy,
      Service service,
      Optional<Remote> remote,
      Handling handling) {
    return new Destination(
        number,
        shares(route, policy, service),
        pinned(route, policy, service),
        handling,
        policy.cors(),
        remote,
        Refusal.NO_INSTANCE);
  }

  /** The same way in, with nothing let through. */
  Destination closed() {
    return new Destination(
        number, List.of(), List.of(), Handling.PLAIN, cors, Optional.empty(), Refusal.INVALID_AUTH);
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
    List<Part> parts = parts(policy, targets);
    // A version that waits for its trial takes no request, not even one that others have refused.
    List<Instance> all = parts.stream().flatMap(part -> part.instances().stream()).toList();
    if (parts.size() != 1) {
      List<Share> shares = new ArrayList<>();
      for (Part part : parts) {
        String label = "share" + shares.size() + "." + route;
        shares.add(new Share(part.size(), Upstream.of(label, policy, part.instances(), all)));
      }
      return shares;
    }
    // A policy that asks for nothing special shares its service's upstream, and so its connections.
    boolean plain =
        policy.shares().isEmpty()
            && policy.preferZone().isEmpty()
            && policy.balance().orElse(Policy.Balance.ROUND_ROBIN) == Policy.Balance.ROUND_ROBIN;
    String label = plain ? "service." + service.name() : "route." + route;
    return List.of(new Share(1, Upstream.of(label, policy, all, all)));
  }

  /** A split divides the targets, and a trial each of its shares. */
  private static List<Part> parts(Policy policy, List<Instance> targets) {
    List<Part> split =
        policy.shares().stream()
            .map(
                share -> new Part(share.percent(), targets.stream().filter(share::covers).toList()))
            .filter(part -> part.size() > 0 && !part.instances().isEmpty())
            .toList();
    return (split.isEmpty() ? Stream.of(new Part(1, targets)) : split.stream())
        .flatMap(Part::byTrial)
        .filter(part -> !part.instances().isEmpty())
        .toList();
  }

  private static List<Pinned> pinned(String route, Policy policy, Service service) {
    List<Pinned> pinned = new ArrayList<>();
    for (Policy.Pin pin : policy.pins().orElse(List.of())) {
      List<Instance> own = TrialShares.of(policy.targets(service, pin.version())).stable();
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
    long total = shares.stream().mapToLong(Share::size).sum();
    out.block(
        "split_clients split:"
            + last.hashKey().orElse("$request_id")
            + " "
            + targetFrom(pinned.size()),
        () -> {
          for (Share share : shares.subList(0, shares.size() - 1)) {
            long basisPoints = 10_000 * share.size() / total;
            // nginx refuses a share of 0%.
            if (basisPoints > 0) {
              out.line(BigDecimal.valueOf(basisPoints, 2) + "% " + share.upstream().url() + ";");
            }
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
