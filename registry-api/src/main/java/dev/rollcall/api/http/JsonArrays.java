package dev.rollcall.api.http;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Encodes JSON arrays in {@link Blocks}. */
public final class JsonArrays<T> {
  private static final byte[] START = {'['};
  private static final byte[] COMMA = {','};
  private static final byte[] END = {']'};

  private final Blocks<T> blocks;

  /** The view is what an element is written as. Equal elements must have equal views. */
  public JsonArrays(Function<T, String> id, Function<T, ?> view) {
    this.blocks =
        new Blocks<>(
            id,
            elements -> {
              byte[] array = Bodies.JSON.writeValueAsBytes(elements.stream().map(view).toList());
              return Arrays.copyOfRange(array, 1, array.length - 1);
            });
  }

  /** The parts of an array. Callers share them, so none may change one. */
  public List<byte[]> of(List<T> elements) {
    List<byte[]> parts = new ArrayList<>(List.of(START));
    for (byte[] block : blocks.of(elements)) {
      if (parts.size() > 1) {
        parts.add(COMMA);
      }
      parts.add(block);
    }
    parts.add(END);
    return parts;
  }
}
