package dev.rollcall.controller.traffic;

import dev.rollcall.core.catalog.Instance;

/** Judges instances by the gateways' tries at them. */
public interface SampleListener {
  /** Must not block. */
  void note(Instance instance, Sample sample);
}
