package dev.rollcall.core.loop;

import java.util.List;

/** A bean with background work. The {@link Supervisor} runs its loops once it has been made. */
public interface Looping {
  List<Loop> loops();
}
