package dev.rollcall.api.http;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.MethodNotAllowedException;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** The one table of routes. Dispatch and access control both read it, so they cannot disagree. */
@Component
public final class Router {
  /** A route and the values of its path variables. */
  public record Match(Route route, Map<String, String> variables) {}

  /** Comparing the path's fixed start spares most routes the slower match. */
  private record Entry(PathPattern pattern, String fixedStart, Route route) {}

  /**
   * Where a client's base URL ends, so that its last slash is easily doubled. Elsewhere an empty
   * segment is a missing name, and the path without it could be another route's.
   */
  private static final Pattern BASE = Pattern.compile("^/+(eureka/+(v\\d+/+)?)?");

  private final List<Entry> entries;

  Router(List<RouteGroup> groups) {
    this.entries =
        groups.stream()
            .flatMap(group -> group.routes().stream())
            .map(
                route ->
                    new Entry(
                        PathPatternParser.defaultInstance.parse(route.path()),
                        route.path().replaceFirst("\\{.*", ""),
                        route))
            .sorted(comparing(Entry::pattern, PathPattern.SPECIFICITY_COMPARATOR))
            .toList();
  }

  public Optional<Match> match(ServerHttpRequest request) {
    HttpMethod method =
        request.getMethod().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.getMethod();
    PathContainer path = path(request);
    for (Entry entry : entries) {
      var found =
          entry.route().method().equals(method) && path.value().startsWith(entry.fixedStart())
              ? entry.pattern().matchAndExtract(path)
              : null;
      if (found != null) {
        return Optional.of(new Match(entry.route(), found.getUriVariables()));
      }
    }
    return Optional.empty();
  }

  /** Gives nothing if no route has the request's path. */
  Optional<Mono<ServerResponse>> answer(ServerRequest request) {
    ServerHttpRequest http = request.exchange().getRequest();
    Optional<Match> match = match(http);
    if (match.isPresent()) {
      request
          .attributes()
          .put(RouterFunctions.URI_TEMPLATE_VARIABLES_ATTRIBUTE, match.get().variables());
      return Optional.of(match.get().route().handler().handle(request));
    }
    // The wrong method gets 405, since clients take a 404 to mean "register again".
    List<HttpMethod> allowed =
        entries.stream()
            .filter(entry -> entry.pattern().matches(path(http)))
            .map(entry -> entry.route().method())
            .toList();
    return allowed.isEmpty()
        ? Optional.empty()
        : Optional.of(Mono.error(new MethodNotAllowedException(request.method(), allowed)));
  }

  private static PathContainer path(ServerHttpRequest request) {
    PathContainer path = request.getPath().pathWithinApplication();
    if (path.value().contains("//")) {
      path =
          PathContainer.parsePath(
              BASE.matcher(path.value()).replaceFirst(base -> base.group().replaceAll("/+", "/")));
    }
    // Spring would cut a segment at a semicolon, and so take one name for another.
    if (path.value().contains(";")) {
      path = PathContainer.parsePath(path.value().replace(";", "%3B"));
    }
    int size = path.elements().size();
    return size > 1 && path.value().endsWith("/") ? path.subPath(0, size - 1) : path;
  }
}
