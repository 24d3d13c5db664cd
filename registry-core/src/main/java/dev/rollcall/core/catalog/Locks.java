package dev.rollcall.core.catalog;

import reactor.core.publisher.Mono;

/** Picks one process for a job. Two can hold a lock for a moment, so the job must bear that. */
public interface Locks {
  /** Takes or keeps a lock for the next few seconds, and tells whether the holder has it. */
  Mono<Boolean> hold(String lock, String holder);
}
