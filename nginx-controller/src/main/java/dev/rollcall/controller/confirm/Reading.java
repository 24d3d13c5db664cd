package dev.rollcall.controller.confirm;

/**
 * What a gateway's admin port says.
 *
 * @param lingerMillis how long after a reload its old workers still take requests on open
 *     connections
 */
record Reading(long generation, long lingerMillis) {}
