/** What the registry and the controller share. */
@NullMarked
package dev.rollcall.core;

import org.jspecify.annotations.NullMarked;
