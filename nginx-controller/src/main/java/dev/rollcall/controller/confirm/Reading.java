package dev.rollcall.controller.confirm;

import org.jspecify.annotations.Nullable;

/**
 * What a gateway's admin port says.
 *
 * @param lingerMillis how long after a reload its old workers still take requests on open
 *     connections
 * @param cuts how many old workers it has ended since it started; null from release 0.1.0
 * @param leftOut how many of the operator's files it leaves out; null from release 0.1.0
 */
record Reading(long generation, long lingerMillis, @Nullable Long cuts, @Nullable Long leftOut) {}
