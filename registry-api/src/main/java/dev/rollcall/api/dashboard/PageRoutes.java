package dev.rollcall.api.dashboard;

import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import java.net.URI;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Serves the dashboard and the API's manual. They hold no data, so they need no token. */
@Component
final class PageRoutes implements RouteGroup {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src"
          + " 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  @Override
  public List<Route> routes() {
    return List.of(page("/", "pages/dashboard.html"), page("/docs", "pages/docs.html"));
  }

  private static Route page(String path, String resource) {
    return new Route(
        HttpMethod.GET,
        path,
        Route.Access.PUBLIC,
        request ->
            // A page's links are relative, so a trailing slash would break them.
            !path.equals("/") && request.path().endsWith("/")
                ? ServerResponse.permanentRedirect(URI.create(".." + path)).build()
                : ServerResponse.ok()
                    .header("Content-Security-Policy", POLICY)
                    .contentType(MediaType.TEXT_HTML)
                    .bodyValue(new ClassPathResource(resource)));
  }
}
