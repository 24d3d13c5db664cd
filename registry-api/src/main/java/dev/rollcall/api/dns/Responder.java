package dev.rollcall.api.dns;

import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Snapshot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Turns the bytes of a question into those of its answer. It never asks another server. */
final class Responder {
  private static final int PLAIN_UDP_BYTES = 512;

  /** Fits any path without fragments, and limits what a forged question can draw. */
  private static final int MAX_UDP_BYTES = 1232;

  private final Zone zone;
  private final Catalog catalog;

  Responder(Zone zone, Catalog catalog) {
    this.zone = zone;
    this.catalog = catalog;
  }

  /**
   * Empty for bytes that are no question, since two servers must not answer each other for ever.
   */
  Optional<byte[]> answer(byte[] bytes, boolean udp) {
    if (bytes.length < Header.LENGTH || (bytes[2] & 0x80) != 0) {
      return Optional.empty();
    }
    Message query;
    try {
      query = new Message(bytes);
    } catch (IOException | RuntimeException malformed) {
      query = new Message(ByteBuffer.wrap(bytes).getChar());
    }
    int limit = udp ? udpLimit(query.getOPT()) : Message.MAXLENGTH;
    Message reply = replyTo(query);
    int code = refusalOf(query).orElseGet(() -> fill(reply, limit, udp));
    reply.getHeader().setRcode(code & 0xf);
    if (query.getOPT() != null) {
      reply.addRecord(new OPTRecord(MAX_UDP_BYTES, code >> 4, 0), Section.ADDITIONAL);
    }
    return Optional.of(reply.toWire());
  }

  private static int udpLimit(@Nullable OPTRecord edns) {
    return edns == null
        ? PLAIN_UDP_BYTES
        : Math.max(PLAIN_UDP_BYTES, Math.min(edns.getPayloadSize(), MAX_UDP_BYTES));
  }

  private static Message replyTo(Message query) {
    Message reply = new Message(query.getHeader().getID());
    reply.getHeader().setFlag(Flags.QR);
    reply.getHeader().setOpcode(query.getHeader().getOpcode());
    if (query.getHeader().getFlag(Flags.RD)) {
      reply.getHeader().setFlag(Flags.RD);
    }
    if (query.getQuestion() != null) {
      reply.addRecord(query.getQuestion(), Section.QUESTION);
    }
    return reply;
  }

  private OptionalInt refusalOf(Message query) {
    Record question = query.getQuestion();
    if (query.getHeader().getOpcode() != Opcode.QUERY) {
      return OptionalInt.of(Rcode.NOTIMP);
    }
    if (query.getSection(Section.QUESTION).size() != 1) {
      return OptionalInt.of(Rcode.FORMERR);
    }
    if (query.getOPT() != null && query.getOPT().getVersion() > 0) {
      return OptionalInt.of(Rcode.BADVERS);
    }
    if (!catalog.isLoaded()) {
      return OptionalInt.of(Rcode.SERVFAIL);
    }
    boolean transfer = question.getType() == Type.AXFR || question.getType() == Type.IXFR;
    return transfer || question.getDClass() != DClass.IN || !zone.contains(question.getName())
        ? OptionalInt.of(Rcode.REFUSED)
        : OptionalInt.empty();
  }

  /** Adds the records, and gives the response code. */
  private int fill(Message reply, int limit, boolean udp) {
    Snapshot snapshot = catalog.snapshot();
    Record question = reply.getQuestion();
    Optional<Stream<Zone.Entry>> found =
        zone.find(question.getName(), question.getType(), snapshot);
    reply.getHeader().setFlag(Flags.AA);
    boolean whole = addWhatFits(reply, found.orElseGet(Stream::of).iterator(), limit);
    if (!whole && udp) {
      reply.getHeader().setFlag(Flags.TC);
    }
    if (whole && reply.getHeader().getCount(Section.ANSWER) == 0) {
      reply.addRecord(zone.soa(snapshot), Section.AUTHORITY);
    }
    return found.isPresent() ? Rcode.NOERROR : Rcode.NXDOMAIN;
  }

  /**
   * Tells whether that was all. Given a limit, dnsjava would leave out a set that does not fit with
   * room to spare, though some of it serves a caller that cannot ask again over TCP.
   */
  private static boolean addWhatFits(Message reply, Iterator<Zone.Entry> entries, int limit) {
    // The question's type and class take 4 bytes, and the EDNS record 11.
    int room = limit - Header.LENGTH - reply.getQuestion().getName().length() - 4 - 11;
    Set<Record> additional = new LinkedHashSet<>();
    while (entries.hasNext()) {
      Zone.Entry entry = entries.next();
      // A pointer to the question's name takes 2 bytes, and the fixed fields 10.
      room -= 12 + entry.answer().rdataToWireCanonical().length;
      if (room < 0) {
        return false;
      }
      reply.addRecord(entry.answer(), Section.ANSWER);
      Optional.ofNullable(entry.additional()).ifPresent(additional::add);
    }
    for (Record record : additional) {
      // Compression can only make it shorter.
      room -= record.toWire(Section.ADDITIONAL).length;
      if (room >= 0) {
        reply.addRecord(record, Section.ADDITIONAL);
      }
    }
    return true;
  }
}
