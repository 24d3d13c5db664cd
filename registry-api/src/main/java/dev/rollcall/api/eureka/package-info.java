/** Eureka's REST protocol, over the same catalog as the native API. */
@NullMarked
package dev.rollcall.api.eureka;

import org.jspecify.annotations.NullMarked;
