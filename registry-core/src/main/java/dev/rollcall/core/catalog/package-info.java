/** What is registered, and the rules that decide which instances take traffic. */
@NullMarked
package dev.rollcall.core.catalog;

import org.jspecify.annotations.NullMarked;
