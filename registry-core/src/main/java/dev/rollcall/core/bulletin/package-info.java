/** What a leading controller posts for people to read at any replica. Nothing acts on it. */
@NullMarked
package dev.rollcall.core.bulletin;

import org.jspecify.annotations.NullMarked;
