/** Registration and lookup for any Java program. Start at {@link dev.rollcall.client.Rollcall}. */
@NullMarked
package dev.rollcall.client;

import org.jspecify.annotations.NullMarked;
