/** Labelled pods as instances, and their readiness gate. */
@NullMarked
package dev.rollcall.controller.kubernetes.pods;

import org.jspecify.annotations.NullMarked;
