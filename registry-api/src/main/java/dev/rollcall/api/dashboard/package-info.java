/** The pages for people. Their scripts and styles are in static/assets. */
@NullMarked
package dev.rollcall.api.dashboard;

import org.jspecify.annotations.NullMarked;
