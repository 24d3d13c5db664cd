/** Learns what the other sites can serve, and reports it. */
@NullMarked
package dev.rollcall.controller.peers;

import org.jspecify.annotations.NullMarked;
