package dev.rollcall.controller.publish;

/** Is told after each round of publishing which file is in place, even if it did not change. */
public interface PublicationListener {
  void published(Publication publication);
}
