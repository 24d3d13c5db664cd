/** Spring Boot auto-configuration. Setting {@code rollcall.url} turns it on. */
@NullMarked
package dev.rollcall.spring;

import org.jspecify.annotations.NullMarked;
