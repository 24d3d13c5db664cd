package dev.rollcall.controller.platform;

import dev.rollcall.core.routes.RouteTable;

/** Where declared routes come from. */
public interface RouteSource {
  /** The routes as last seen. Throws if they are not known, since "none" would remove them all. */
  RouteTable table();

  /** The routes as they are now. */
  RouteTable refresh();

  /** Whether a route may still exist though the table lacks it, since its place cannot be read. */
  default boolean mayHide(String route) {
    return false;
  }

  /** Sets what to call when they may have changed. */
  void onChange(Runnable listener);
}
