/** A stock Eureka server, for tests and benchmarks to compare with. */
@NullMarked
package dev.rollcall.peers.server;

import org.jspecify.annotations.NullMarked;
