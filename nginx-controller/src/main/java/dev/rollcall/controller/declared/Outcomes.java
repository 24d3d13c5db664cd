package dev.rollcall.controller.declared;

import dev.rollcall.core.manifest.Declared;
import java.util.Optional;

/** What has become of declared instances, for sources to report. */
public interface Outcomes {
  /** Why an instance is not in the catalog as declared, if that is known. */
  Optional<String> refusal(Declared instance);

  /** Whether every gateway has reached a revision that holds it as declared. */
  boolean isConfirmed(Declared instance);
}
