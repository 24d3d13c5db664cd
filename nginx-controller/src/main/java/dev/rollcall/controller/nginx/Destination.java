package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.routes.Policy;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where one way in sends its requests.
 *
 * @param variable the start of the names of its pins' variables
 * @param usual for requests that no pin matches
 * @param pinned only pins whose version has a routable instance
 */
record Destination(
    String variable, Optional<Upstream> usual, List<Pinned> pinned, Handling handling) {
  /** The target of a request for which there is no instance. */
  static final String NONE = "none";

  record Pinned(Policy.Pin pin, Upstream upstream) {}

  /**
   * Works out where a policy leads.
   *
   * @param route names its upstreams
   * @param number differs for each route, whose name may be too long for a variable's
   */
  static Destination of(String route, int number, Policy policy, Optional<Service> service) {
    List<Policy.Pin> pins = policy.pins().orElse(List.of());
    return new Destination(
        "$rollcall_pin_" + number + "_",
        service.flatMap(found -> RouteUpstreams.of("route." + route, policy, found)),
        IntStream.range(0, pins.size())
            .boxed()
            .flatMap(
                i ->
                    service
                        .flatMap(
                            found ->
                                RouteUpstreams.of(
                                    "pin" + i + "." + route, policy.pinnedBy(pins.get(i)), found))
                        .map(upstream -> new Pinned(pins.get(i), upstream))
                        .stream())
            .toList(),
        Handling.of(policy, service));
  }

  Stream<Upstream> upstreams() {
    return Stream.concat(usual.stream(), pinned.stream().map(Pinned::upstream));
  }

  /** An upstream's URL, {@link #NONE}, or a variable that holds either. */
  String target() {
    return targetFrom(0);
  }

  /** One map for each pin, which falls through to the next. */
  void writePins(ConfigText out) {
    for (int i = 0; i < pinned.size(); i++) {
      Pinned each = pinned.get(i);
      String next = targetFrom(i + 1);
      out.block(
          "map " + subject(each.pin()) + " " + variable + i,
          () ->
              out.line("\"~" + pattern(each.pin()) + "\" " + each.upstream().url() + ";")
                  .line("default " + next + ";"));
    }
  }

  private String targetFrom(int pin) {
    return pin < pinned.size() ? variable + pin : usual.map(Upstream::url).orElse(NONE);
  }

  private static String subject(Policy.Pin pin) {
    return switch (pin.source()) {
      case HEADER -> "$http_" + pin.name().toLowerCase(Locale.ROOT).replace('-', '_');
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
