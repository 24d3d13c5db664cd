/** A Spring Cloud application that knows Eureka and nothing of Rollcall. */
@NullMarked
package dev.rollcall.peers.app;

import org.jspecify.annotations.NullMarked;
