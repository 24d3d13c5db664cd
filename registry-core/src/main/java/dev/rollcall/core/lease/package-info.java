/**
 * Leases as data: replicas post the heartbeats that they hear, and every process reads the posts.
 */
@NullMarked
package dev.rollcall.core.lease;

import org.jspecify.annotations.NullMarked;
