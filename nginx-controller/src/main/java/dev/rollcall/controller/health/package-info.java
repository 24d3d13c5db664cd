/** Probes the instances that declare a health check, and records the verdicts. */
@NullMarked
package dev.rollcall.controller.health;

import org.jspecify.annotations.NullMarked;
