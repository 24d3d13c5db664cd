/** The level-triggered loop: read the catalog, render, publish. */
@NullMarked
package dev.rollcall.controller.loop;

import org.jspecify.annotations.NullMarked;
