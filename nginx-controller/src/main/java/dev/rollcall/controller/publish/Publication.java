package dev.rollcall.controller.publish;

import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.store.Revision;
import java.time.Instant;

/**
 * Says that a pool's file of this generation holds every change up to this revision.
 *
 * @param since when the controller began the work that led to it
 */
public record Publication(
    String pool, long generation, Revision revision, RouteTable routes, Instant since) {}
