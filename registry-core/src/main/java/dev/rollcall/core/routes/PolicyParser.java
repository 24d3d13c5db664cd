package dev.rollcall.core.routes;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.input.Fields;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the fields of a route's spec that a service's defaults can have too. */
final class PolicyParser {
  static final List<String> FIELDS =
      List.of(
          "timeout",
          "maxBodySize",
          "balance",
          "preferZone",
          "split",
          "pins",
          "rewriteRedirects",
          "retry",
          "rateLimit",
          "cors",
          "auth",
          "slowStart",
          "ejection",
          "canary",
          "verifyTls");

  /** These are about instances, so every way in must agree on them. */
  static final List<String> ONLY_IN_DEFAULTS =
      List.of("slowStart", "ejection", "canary", "verifyTls");

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12}) *(?:([kmg])i?)?b?");
  private static final long MAX_BODY_BYTES = 1L << 40;
  private static final Pattern COOKIE_NAME = Pattern.compile("[\\w.-]{1,64}");
  private static final int MAX_PINS = 32;

  private PolicyParser() {}

  static Policy parse(Fields spec) {
    return new Policy(
        spec.text("timeout")
            .map(text -> Fields.duration("timeout", text, ofMillis(1), Duration.ofHours(24))),
        spec.text("maxBodySize").map(PolicyParser::bytes),
        spec.choice("balance", List.of(Policy.Balance.values())),
        spec.text("preferZone"),
        spec.node("split").map(given -> split(spec.objects("split"))),
        spec.node("pins").map(given -> pins(spec.objects("pins"))),
        spec.flag("rewriteRedirects"),
        spec.object("retry").map(Retry::parse),
        spec.object("rateLimit").map(RateLimit::parse),
        spec.object("cors").map(Cors::parse),
        auth(spec),
        spec.text("slowStart")
            .map(text -> Fields.duration("slowStart", text, Duration.ZERO, Duration.ofHours(1))),
        spec.flag("ejection"),
        canary(spec),
        spec.flag("verifyTls"));
  }

  /** An "auth:" whose lines were indented too little is null, and must not pass for none. */
  private static Optional<Auth> auth(Fields spec) {
    if (spec.names("auth") && spec.node("auth").isEmpty()) {
      throw new InvalidInputException(
          "auth", "is empty; give it a service and a path, or remove it");
    }
    return spec.object("auth").map(Auth::parse);
  }

  /** A bare "canary:" is null, and must not pass for none either. */
  private static Optional<CanaryRules> canary(Fields spec) {
    if (!spec.names("canary")) {
      return Optional.empty();
    }
    if (spec.node("canary").filter(JsonNode::isObject).isEmpty()) {
      throw new InvalidInputException("canary", "must be {} or its settings; remove it for none");
    }
    if (!spec.objects("split").isEmpty()) {
      throw new InvalidInputException("canary", "takes the place of split; keep one of them");
    }
    return spec.object("canary").map(CanaryRules::parse);
  }

  /** As in nginx, every unit is a power of 1024. */
  private static long bytes(String text) {
    Matcher size = SIZE.matcher(text);
    if (size.matches()) {
      int shift =
          size.group(2) == null
              ? 0
              : 10 * ("kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1);
      long count = Long.parseLong(size.group(1));
      if (count > 0 && count <= MAX_BODY_BYTES >> shift) {
        return count << shift;
      }
    }
    throw new InvalidInputException(
        "maxBodySize", "must be a size from 1 byte to 1024Gi, such as 512Ki or 10Mi, not " + text);
  }

  private static List<Policy.Share> split(List<Fields> entries) {
    List<Policy.Share> shares = entries.stream().map(PolicyParser::share).toList();
    if (shares.stream().map(share -> share.version().toLowerCase(Locale.ROOT)).distinct().count()
        < shares.size()) {
      throw new InvalidInputException("split", "names a version twice");
    }
    int total = shares.stream().mapToInt(Policy.Share::percent).sum();
    if (!shares.isEmpty() && total != 100) {
      throw new InvalidInputException("split", "must add up to 100 percent, not " + total);
    }
    return shares;
  }

  private static Policy.Share share(Fields entry) {
    entry.allowOnly(List.of("version", "percent"), List.of());
    int percent = entry.integer("percent").orElseThrow(() -> entry.missing("percent"));
    Limits.requireBetween("split.percent", percent, 0, 100);
    return new Policy.Share(
        entry.text("version").orElseThrow(() -> entry.missing("version")), percent);
  }

  private static List<Policy.Pin> pins(List<Fields> entries) {
    if (entries.size() > MAX_PINS) {
      throw new InvalidInputException(
          "pins", "may have " + MAX_PINS + " entries, not " + entries.size());
    }
    return entries.stream().map(PolicyParser::pin).toList();
  }

  private static Policy.Pin pin(Fields entry) {
    entry.allowOnly(List.of("header", "cookie", "equals", "version"), List.of());
    Optional<String> header = entry.text("header");
    Optional<String> cookie = entry.text("cookie");
    if (header.isPresent() == cookie.isPresent()) {
      throw new InvalidInputException("pins", "need either a header or a cookie in each entry");
    }
    String name = header.or(() -> cookie).orElseThrow();
    header.ifPresent(text -> HeaderName.of("pins.header", text));
    if (!COOKIE_NAME.matcher(name).matches()) {
      throw new InvalidInputException(
          "pins.cookie", "must be up to 64 letters, digits, '.', '-' and '_', not " + name);
    }
    String value = entry.text("equals").orElseThrow(() -> entry.missing("equals"));
    Limits.requireLabel("pins.equals", value);
    return new Policy.Pin(
        header.isPresent() ? Policy.Pin.Source.HEADER : Policy.Pin.Source.COOKIE,
        name,
        value,
        entry.text("version").orElseThrow(() -> entry.missing("version")));
  }
}
