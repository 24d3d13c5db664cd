/** The catalog's store in etcd, and the in-memory mirror of it. */
@NullMarked
package dev.rollcall.core.etcd;

import org.jspecify.annotations.NullMarked;
