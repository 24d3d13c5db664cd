package dev.rollcall.core.format;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;

/**
 * The heartbeats that a replica has heard since its last post.
 *
 * @param last whether the replica is stopping, and has answered no later heartbeat
 * @param heard each instance's {@link Keys#hash}
 */
public record Post(boolean last, Collection<Long> heard) {
  public static Post decode(ByteString value) {
    return new Post(value.byteAt(0) == 1, unpack(value.substring(1).toByteArray()));
  }

  public ByteString encode() {
    return ByteString.copyFrom(new byte[] {(byte) (last ? 1 : 0)})
        .concat(ByteString.copyFrom(pack(heard)));
  }

  static byte[] pack(Collection<Long> hashes) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * hashes.size());
    hashes.forEach(bytes::putLong);
    return bytes.array();
  }

  static List<Long> unpack(byte[] bytes) {
    long[] hashes = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(hashes);
    return Longs.asList(hashes);
  }
}
