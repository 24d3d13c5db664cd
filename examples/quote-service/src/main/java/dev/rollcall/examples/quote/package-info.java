/** A demo caller, which finds policy-service through Spring Cloud's load balancer. */
@NullMarked
package dev.rollcall.examples.quote;

import org.jspecify.annotations.NullMarked;
