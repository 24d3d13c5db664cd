package dev.rollcall.controller.publish;

/** Hears after each round which file stands, whether or not it was just written. */
public interface PublicationListener {
  void published(Publication publication);
}
