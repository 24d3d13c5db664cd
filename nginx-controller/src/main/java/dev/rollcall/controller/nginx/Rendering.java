package dev.rollcall.controller.nginx;

import java.util.List;
import java.util.SplittableRandom;

/**
 * The body of a pool's file. nginx's round robin starts over at each reload, so each generation
 * lists the servers from another start. Otherwise the last ones would get nothing at a low rate.
 *
 * @param parts each is a list of texts that may begin anywhere
 */
public record Rendering(List<List<String>> parts) {

  public String text(long generation) {
    SplittableRandom starts = new SplittableRandom(generation);
    StringBuilder text =
        new StringBuilder(parts.stream().flatMap(List::stream).mapToInt(String::length).sum());
    for (List<String> part : parts) {
      int start = starts.nextInt(part.size());
      part.subList(start, part.size()).forEach(text::append);
      part.subList(0, start).forEach(text::append);
    }
    return text.toString();
  }
}
