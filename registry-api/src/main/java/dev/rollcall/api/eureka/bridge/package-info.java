/** Copies instances to and from a Eureka server while a fleet moves. */
@NullMarked
package dev.rollcall.api.eureka.bridge;

import org.jspecify.annotations.NullMarked;
