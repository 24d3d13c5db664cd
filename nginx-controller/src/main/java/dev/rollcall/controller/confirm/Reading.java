package dev.rollcall.controller.confirm;

import org.jspecify.annotations.Nullable;

/**
 * What a gateway's admin port says.
 *
 * @param handedOver the newest generation before which all workers are retired. A gateway or a file
 *     of release 0.2.0 gives none.
 * @param lingerMillis how long after a reload its old workers still take requests on open
 *     connections
 * @param cuts how many old workers it has ended since it started
 * @param leftOut how many of the operator's files it leaves out
 * @param checksAccess whether those have an auth_request; null from release 0.2.0
 */
record Reading(
    long generation,
    @Nullable Long handedOver,
    long lingerMillis,
    long cuts,
    long leftOut,
    @Nullable Boolean checksAccess) {}
