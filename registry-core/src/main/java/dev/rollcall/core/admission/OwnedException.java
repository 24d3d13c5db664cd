package dev.rollcall.core.admission;

import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Owner;

/** A write that only the owner of a declared instance may make. */
public final class OwnedException extends RuntimeException {
  OwnedException(InstanceKey key, Owner owner) {
    super(key + " is declared by the " + owner + ". Change it there, or set an override.");
  }
}
