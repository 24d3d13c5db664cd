package dev.rollcall.core.routes;

import com.google.common.base.CharMatcher;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.input.Fields;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A login service that the gateway asks about each request.
 *
 * @param path safe in an nginx file
 * @param responseHeaders go from its answer to the instance
 */
public record Auth(String service, String path, List<HeaderName> responseHeaders) {
  private static final Pattern PATH =
      Pattern.compile("(?=.{1,200}$)/(?:[\\w.~:@+,=&/?-]|%\\p{XDigit}{2})*");

  private static final Pattern GATEWAYS_OWN =
      Pattern.compile(
          "host|connection|upgrade|keep_alive|te|expect|content_length|transfer_encoding|http2_settings"
              + "|forwarded|x_request_id|x_forwarded_(for|host|proto|port|prefix|uri|method)"
              + "|x_original_(uri|method)|rollcall_.*");

  private static final int MAX_HEADERS = 16;

  /** The gateway has a line for each way to spell a name with '-' and '_'. */
  private static final int MAX_SEPARATORS = 5;

  /** nginx refuses a file that sets a longer header for gRPC. */
  private static final int MAX_NAME_LENGTH = 46;

  static Auth parse(Fields fields) {
    fields.allowOnly(List.of("service", "path", "responseHeaders"), List.of());
    Map<String, HeaderName> headers = new TreeMap<>();
    fields.commaList("responseHeaders").stream()
        .map(Auth::header)
        .forEach(header -> headers.putIfAbsent(header.folded(), header));
    if (headers.size() > MAX_HEADERS) {
      throw new InvalidInputException(
          "auth.responseHeaders", "may have " + MAX_HEADERS + " entries, not " + headers.size());
    }
    return new Auth(
        ServiceNames.requireRoutable(
            "auth.service", fields.text("service").orElseThrow(() -> fields.missing("service"))),
        // No default, since a login service's front page answers 200 to anyone.
        path(fields.text("path").orElseThrow(() -> fields.missing("path"))),
        List.copyOf(headers.values()));
  }

  public String describe() {
    return "asks " + service + " at " + path + " about each request";
  }

  private static String path(String text) {
    String path = text.startsWith("/") ? text : "/" + text;
    if (!PATH.matcher(path).matches() || path.contains("://")) {
      throw new InvalidInputException(
          "auth.path",
          "must be a path such as /check, of up to 200 letters, digits, escapes and ._~:@+,=&?-"
              + " characters, not "
              + text);
    }
    return path;
  }

  private static HeaderName header(String text) {
    HeaderName header = HeaderName.of("auth.responseHeaders", text);
    if (GATEWAYS_OWN.matcher(header.folded()).matches()) {
      throw new InvalidInputException(
          "auth.responseHeaders", "cannot have " + text + ", which the gateway sets itself");
    }
    if (text.length() > MAX_NAME_LENGTH
        || CharMatcher.is('_').countIn(header.folded()) > MAX_SEPARATORS) {
      throw new InvalidInputException(
          "auth.responseHeaders",
          "may have %d of '-' and '_' in a name, and %d characters in all; %s has more"
              .formatted(MAX_SEPARATORS, MAX_NAME_LENGTH, text));
    }
    return header;
  }
}
