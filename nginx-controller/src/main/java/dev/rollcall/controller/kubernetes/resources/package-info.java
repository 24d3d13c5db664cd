/** What Rollcall's custom resources share: the last valid spec, and the status. */
@NullMarked
package dev.rollcall.controller.kubernetes.resources;

import org.jspecify.annotations.NullMarked;
