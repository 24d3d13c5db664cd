/** Tries a service's new versions on a share of its requests, and passes or fails them. */
@NullMarked
package dev.rollcall.controller.canary;

import org.jspecify.annotations.NullMarked;
