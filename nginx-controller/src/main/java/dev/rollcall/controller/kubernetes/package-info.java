/** The platform inside Kubernetes: a ConfigMap, a Lease and the gateway's pods. */
@NullMarked
package dev.rollcall.controller.kubernetes;

import org.jspecify.annotations.NullMarked;
