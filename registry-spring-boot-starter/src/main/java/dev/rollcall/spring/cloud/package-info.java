/** Rollcall as a Spring Cloud discovery client, so that {@code lb://name} works. */
@NullMarked
package dev.rollcall.spring.cloud;

import org.jspecify.annotations.NullMarked;
