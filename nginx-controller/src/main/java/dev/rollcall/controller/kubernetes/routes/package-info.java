/** The ServiceRoute custom resource: routes are read from it, and their status is written to it. */
@NullMarked
package dev.rollcall.controller.kubernetes.routes;

import org.jspecify.annotations.NullMarked;
