/** What all routes share: routing, bodies and errors. */
@NullMarked
package dev.rollcall.api.http;

import org.jspecify.annotations.NullMarked;
