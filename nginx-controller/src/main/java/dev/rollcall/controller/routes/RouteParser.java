package dev.rollcall.controller.routes;

import static java.time.Duration.ofMillis;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.input.Fields;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads the {@code spec} of a ServiceRoute, from a file or from Kubernetes. */
public final class RouteParser {
  private static final List<String> FIELDS =
      List.of(
          "service",
          "hosts",
          "paths",
          "stripPrefix",
          "timeout",
          "maxBodySize",
          "balance",
          "preferZone",
          "split");
  private static final Pattern DNS_NAME =
      Pattern.compile(
          "(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*");
  private static final Pattern PATH =
      Pattern.compile("(?=.{0,200}$)(/(?!\\.{1,2}(/|$))[\\w.~:@+,=-]+)*");
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12}) *(?:([kmg])i?)?b?");
  private static final long MAX_BODY_BYTES = 1L << 40;

  private RouteParser() {}

  /** Throws {@link InvalidInputException} for the first fault. */
  public static Route parse(String name, JsonNode spec) {
    if (!DNS_NAME.matcher(name).matches()) {
      throw new InvalidInputException(
          "metadata.name", "must be lower-case letters, digits, '-' and '.'");
    }
    Fields fields = Fields.of("spec", spec).allowOnly(FIELDS, List.of());
    List<String> hosts =
        fields.textList("hosts").stream().map(RouteParser::host).distinct().toList();
    List<String> paths =
        fields.textList("paths").stream().map(RouteParser::path).distinct().toList();
    if (hosts.isEmpty() && paths.isEmpty()) {
      throw new InvalidInputException(
          "paths", "or hosts is required; paths: [/] takes every request");
    }
    return new Route(
        name,
        ServiceNames.requireRoutable(
            fields.text("service").orElseThrow(() -> fields.missing("service"))),
        hosts,
        paths.isEmpty() ? List.of("") : paths,
        fields.flag("stripPrefix").orElse(false),
        fields
            .text("timeout")
            .map(text -> Fields.duration("timeout", text, ofMillis(1), Duration.ofHours(24))),
        fields.text("maxBodySize").map(RouteParser::bytes),
        fields.choice("balance", List.of(Route.Balance.values())).orElse(Route.Balance.ROUND_ROBIN),
        fields.text("preferZone"),
        split(fields.objects("split")));
  }

  private static String host(String text) {
    String host = text.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    if (!DNS_NAME.matcher(host).matches()) {
      throw new InvalidInputException(
          "hosts", "must be DNS names with no scheme, port or wildcard, not " + text);
    }
    return host;
  }

  private static String path(String text) {
    String path = (text.startsWith("/") ? text : "/" + text).replaceFirst("/(\\*\\*)?$", "");
    if (!PATH.matcher(path).matches()) {
      throw new InvalidInputException(
          "paths",
          "must be prefixes such as /api or /api/**, of up to 200 letters, digits and ._~:@+,=-"
              + " characters, not "
              + text);
    }
    return path;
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

  private static List<Route.Share> split(List<Fields> entries) {
    List<Route.Share> shares = entries.stream().map(RouteParser::share).toList();
    if (shares.stream().map(share -> share.version().toLowerCase(Locale.ROOT)).distinct().count()
        < shares.size()) {
      throw new InvalidInputException("split", "names a version twice");
    }
    int total = shares.stream().mapToInt(Route.Share::percent).sum();
    if (!shares.isEmpty() && total != 100) {
      throw new InvalidInputException("split", "must add up to 100 percent, not " + total);
    }
    return shares;
  }

  private static Route.Share share(Fields entry) {
    entry.allowOnly(List.of("version", "percent"), List.of());
    int percent = entry.integer("percent").orElseThrow(() -> entry.missing("percent"));
    Limits.requireBetween("split.percent", percent, 0, 100);
    return new Route.Share(
        entry.text("version").orElseThrow(() -> entry.missing("version")), percent);
  }
}
