package dev.rollcall.controller.confirm;

import dev.rollcall.core.store.Revision;

/** How far every gateway has come. */
public interface Confirmation {
  /** The newest generation that has settled everywhere: no older file routes a new request. */
  long settledGeneration();

  /** The newest revision that every gateway has reached. */
  Revision confirmed();
}
