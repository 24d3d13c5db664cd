package dev.rollcall.core.routes;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.input.Fields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the {@code spec} of a ServiceRoute, from a file or from Kubernetes. */
public final class RouteParser {
  private static final List<String> FIELDS =
      Stream.concat(
              Stream.of("service", "hosts", "paths", "stripPrefix", "pools"),
              PolicyParser.FIELDS.stream())
          .toList();
  private static final Pattern DNS_NAME =
      Pattern.compile(
          "(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*");
  private static final Pattern PATH =
      Pattern.compile("(?=.{0,200}$)(/(?!\\.{1,2}(/|$))[\\w.~:@+,=-]+)*");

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
    if (hosts.isEmpty() && paths.isEmpty() && fields.flag("stripPrefix").isPresent()) {
      throw new InvalidInputException(
          "stripPrefix",
          "needs paths; a route with neither hosts nor paths holds its service's defaults");
    }
    for (String field : PolicyParser.ONLY_IN_DEFAULTS) {
      if (!(hosts.isEmpty() && paths.isEmpty()) && fields.node(field).isPresent()) {
        throw new InvalidInputException(
            field, "belongs in the service's defaults: a route with neither hosts nor paths");
      }
    }
    return new Route(
        name,
        ServiceNames.requireRoutable(
            fields.text("service").orElseThrow(() -> fields.missing("service"))),
        hosts,
        paths.isEmpty() && !hosts.isEmpty() ? List.of("") : paths,
        fields.flag("stripPrefix").orElse(false),
        pools(fields, hosts.isEmpty() && paths.isEmpty()),
        PolicyParser.parse(fields));
  }

  /** The service of a spec that names {@code auth}, however invalid the rest of it is. */
  public static Optional<String> guardedService(JsonNode spec) {
    try {
      Fields fields = Fields.of("spec", spec);
      return fields
          .text("service")
          .filter(name -> fields.names("auth"))
          .map(ServiceNames::requireRoutable);
    } catch (InvalidInputException unreadable) {
      return Optional.empty();
    }
  }

  private static List<String> pools(Fields fields, boolean holdsDefaults) {
    if (fields.node("pools").isEmpty()) {
      return holdsDefaults ? List.of() : List.of(PoolNames.DEFAULT);
    }
    if (holdsDefaults) {
      throw new InvalidInputException(
          "pools", "needs hosts or paths; a service's defaults hold in every pool");
    }
    List<String> pools =
        fields.textList("pools").stream()
            .map(text -> PoolNames.require("pools", text))
            .distinct()
            .toList();
    if (pools.isEmpty()) {
      throw new InvalidInputException("pools", "is empty; name a pool, or leave it out");
    }
    return pools;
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
}
