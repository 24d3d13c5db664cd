package dev.rollcall.controller.confirm;

/** How far every gateway has come. */
public interface Confirmation {
  /** No gateway routes a new request with a file older than this generation. */
  long settledGeneration();
}
