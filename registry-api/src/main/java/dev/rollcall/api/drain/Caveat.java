package dev.rollcall.api.drain;

import dev.rollcall.core.catalog.Instance;
import java.util.List;
import java.util.Optional;

/** Knows of callers that a confirmed drain does not stop. */
public interface Caveat {

  /** What to tell whoever drains these instances, if anything. */
  Optional<String> about(List<Instance> drained);
}
