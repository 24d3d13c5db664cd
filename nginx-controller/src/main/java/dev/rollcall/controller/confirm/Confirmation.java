package dev.rollcall.controller.confirm;

/** How far every gateway has come. */
public interface Confirmation {
  /** The newest generation that has settled everywhere: no older file routes a new request. */
  long settledGeneration();
}
