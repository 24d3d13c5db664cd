/** Kubernetes Services that lead to the gateway, one for each registered service. */
@NullMarked
package dev.rollcall.controller.kubernetes.export;

import org.jspecify.annotations.NullMarked;
