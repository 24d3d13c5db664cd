/** Reading the catalog: lists, filters and the watch stream. */
@NullMarked
package dev.rollcall.api.lookup;

import org.jspecify.annotations.NullMarked;
