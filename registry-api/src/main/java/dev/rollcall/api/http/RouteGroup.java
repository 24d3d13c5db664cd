package dev.rollcall.api.http;

import java.util.List;

/** A bean that serves some routes. */
public interface RouteGroup {
  List<Route> routes();
}
