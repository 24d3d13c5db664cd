/** Keeps a registry outage from becoming a traffic outage. */
@NullMarked
package dev.rollcall.controller.guard;

import org.jspecify.annotations.NullMarked;
