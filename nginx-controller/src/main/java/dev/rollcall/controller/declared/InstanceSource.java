package dev.rollcall.controller.declared;

import dev.rollcall.core.manifest.Declared;
import java.util.List;

/** Where declared instances come from. */
public interface InstanceSource {
  /**
   * Of two with one key, the first wins. Throws if they are not known, since "none" would remove
   * them all.
   */
  List<Declared> declared();

  /**
   * Whether an object is in a place that this source is kept from reading. Its instances then stay.
   */
  default boolean isUnread(String object) {
    return false;
  }

  /** Adds something to call when the instances may have changed. */
  void onChange(Runnable listener);

  /** Forgets what it has read, which could be out of date when this controller next leads. */
  default void standBy() {}
}
