/** The program that keeps the gateways in step with the registry. */
@NullMarked
package dev.rollcall.controller;

import org.jspecify.annotations.NullMarked;
