package dev.rollcall.controller.confirm;

/**
 * What a gateway's admin port says.
 *
 * @param lingerMillis how long after a reload its old workers still take requests on open
 *     connections
 * @param cuts how many old workers it has ended since it started
 * @param leftOut how many of the operator's files it leaves out
 */
record Reading(long generation, long lingerMillis, long cuts, long leftOut) {}
