package dev.rollcall.api.http;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Encodes lists in blocks, so that a list's versions share all that a change has left alone. A
 * block lasts for as long as a cached list or a reader has it.
 */
public final class Blocks<T> {
  private static final int MEAN_LENGTH = 32;

  private final Function<T, String> id;
  private final LoadingCache<List<T>, byte[]> encoded;

  /** Equal elements must have equal encodings. */
  public Blocks(Function<T, String> id, Function<List<T>, byte[]> encoder) {
    this.id = id;
    this.encoded = CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(encoder::apply));
  }

  /**
   * Blocks end by the ids' hashes, so that an arrival or a departure moves no other block's end.
   */
  public List<byte[]> of(List<T> elements) {
    List<byte[]> blocks = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= elements.size(); end++) {
      if (end == elements.size() || endsBlock(elements.get(end - 1))) {
        blocks.add(encoded.getUnchecked(List.copyOf(elements.subList(start, end))));
        start = end;
      }
    }
    return List.copyOf(blocks);
  }

  private boolean endsBlock(T element) {
    return Hashing.murmur3_32_fixed().hashUnencodedChars(id.apply(element)).asInt() % MEAN_LENGTH
        == 0;
  }
}
