/** What controllers say about themselves and their gateways. */
@NullMarked
package dev.rollcall.core.gateway;

import org.jspecify.annotations.NullMarked;
