/** What happened to instances, maintenance and routes: events, their wording, and their bounds. */
@NullMarked
package dev.rollcall.core.history;

import org.jspecify.annotations.NullMarked;
