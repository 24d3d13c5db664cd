package dev.rollcall.controller.platform;

import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import java.util.List;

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

  /** Why declared routes are not in force as written, as of the last table. */
  List<String> problems();

  /** Those whose routes it reads besides the operator's. */
  default Teams teams() {
    return Teams.NONE;
  }

  /** Sets what to call when they may have changed. */
  void onChange(Runnable listener);
}
