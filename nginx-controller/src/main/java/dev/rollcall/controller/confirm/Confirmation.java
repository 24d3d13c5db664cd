package dev.rollcall.controller.confirm;

import dev.rollcall.core.store.Revision;

/** How far this installation's gateways have come. */
public interface Confirmation {

  /** A pool's newest generation that has settled: no older file routes a new request there. */
  long settledGeneration(String pool);

  /** Whether a gateway of a pool has an auth_request of the operator's for every route. */
  boolean checksAccess(String pool);

  /** Whether every gateway that serves a service has reached a revision. */
  boolean hasReached(String service, Revision revision);
}
