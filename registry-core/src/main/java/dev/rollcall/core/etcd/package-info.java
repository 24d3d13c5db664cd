/** The store in etcd, through jetcd. No other package knows jetcd or gRPC. */
@NullMarked
package dev.rollcall.core.etcd;

import org.jspecify.annotations.NullMarked;
