/** ServiceRoute resources and exported Services. */
@NullMarked
package dev.rollcall.controller.cluster;

import org.jspecify.annotations.NullMarked;
