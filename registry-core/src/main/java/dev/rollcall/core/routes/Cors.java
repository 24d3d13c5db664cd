package dev.rollcall.core.routes;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.input.Fields;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Which other sites' pages may call a route.
 *
 * @param origins as browsers send them. A host may begin with {@code *.}, and {@code *} is any.
 */
public record Cors(List<String> origins, boolean credentials) {
  public static final String ANY = "*";

  private static final int MAX_ORIGINS = 64;
  private static final Pattern ORIGIN =
      Pattern.compile(
          "(?=.{0,255}$)[a-z][a-z0-9+.-]*://((\\*\\.)?[\\w-]+(\\.[\\w-]+)*|\\[[0-9a-f:]+])(:\\d{1,5})?");

  static Cors parse(Fields fields) {
    fields.allowOnly(List.of("origins", "credentials"), List.of());
    if (fields.node("origins").isEmpty()) {
      throw fields.missing("origins");
    }
    List<String> origins =
        fields.commaList("origins").stream().map(Cors::origin).distinct().toList();
    if (origins.size() > MAX_ORIGINS) {
      throw new InvalidInputException(
          "cors.origins", "may have " + MAX_ORIGINS + " entries, not " + origins.size());
    }
    boolean credentials = fields.flag("credentials").orElse(false);
    if (credentials && origins.contains(ANY)) {
      throw new InvalidInputException(
          "cors.credentials",
          "with the origin * would let any site act as a signed-in user; name the origins");
    }
    return new Cors(origins, credentials);
  }

  public String describe() {
    return "CORS for "
        + (origins.isEmpty() ? "no origin" : String.join(", ", origins))
        + (credentials ? " with credentials" : "");
  }

  /** Browsers send no slash at the end, and no default port. */
  private static String origin(String text) {
    String origin =
        text.toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(?:(https://.*):443|(http://.*):80)$", "$1$2");
    if (!origin.equals(ANY) && !ORIGIN.matcher(origin).matches()) {
      throw new InvalidInputException(
          "cors.origins",
          "must be such as https://app.example.com, https://*.example.com or *, with no path, not "
              + text);
    }
    return origin;
  }
}
