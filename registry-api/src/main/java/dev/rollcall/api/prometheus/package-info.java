/** Lists instances in the format of Prometheus's HTTP discovery. */
@NullMarked
package dev.rollcall.api.prometheus;

import org.jspecify.annotations.NullMarked;
