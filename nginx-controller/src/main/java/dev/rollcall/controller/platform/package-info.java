/** What the controller needs from the place it runs in: Kubernetes, or a shared folder. */
@NullMarked
package dev.rollcall.controller.platform;

import org.jspecify.annotations.NullMarked;
