/** Counts the requests that gateways serve, from the lines that they send. */
@NullMarked
package dev.rollcall.controller.traffic;

import org.jspecify.annotations.NullMarked;
