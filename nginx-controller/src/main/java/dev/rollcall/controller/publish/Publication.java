package dev.rollcall.controller.publish;

import dev.rollcall.controller.routes.RouteTable;
import dev.rollcall.core.catalog.Revision;
import java.time.Instant;

/**
 * Says that the file of a generation is right for a revision.
 *
 * @param since when the controller began the work that led to it
 */
public record Publication(long generation, Revision revision, RouteTable routes, Instant since) {}
