package dev.rollcall.controller.loop;

/** Hears after each round which file stands, whether or not it was just written. */
public interface PublicationListener {
  void published(Publication publication);
}
