/** The command line: one class for each command, over the registry's native API. */
@NullMarked
package dev.rollcall.cli;

import org.jspecify.annotations.NullMarked;
