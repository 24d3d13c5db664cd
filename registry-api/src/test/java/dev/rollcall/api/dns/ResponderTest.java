package dev.rollcall.api.dns;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.MemoryCatalog;
import dev.rollcall.core.catalog.Status;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

class ResponderTest {
  private final MemoryCatalog catalog = new MemoryCatalog();
  private final Responder responder =
      new Responder(
          new Zone(new DnsSettings(53, null, false, " Fleet.Test. ", ofSeconds(7))), catalog);

  @ParameterizedTest
  @CsvSource({
    "a.b.c.service, A, NOERROR, 1",
    "b.c.service, A, NOERROR, 0",
    "c.service, A, NOERROR, 0",
    "b.service, A, NXDOMAIN, 0",
    "x.a.b.c.service, A, NXDOMAIN, 0",
    "pay.service, A, NOERROR, 1",
    "pay.service, SRV, NOERROR, 2",
    "_pay._tcp.service, SRV, NOERROR, 2",
    "_tcp.service, SRV, NOERROR, 0",
    "_grpclb._tcp.pay.service, SRV, NXDOMAIN, 0",
    "idle.service, A, NOERROR, 0",
    "addr, A, NOERROR, 0",
    "0A000001.addr, AAAA, NOERROR, 0",
    "0a0000.addr, A, NXDOMAIN, 0",
    "other, A, NXDOMAIN, 0",
    "pay.service, AXFR, REFUSED, 0"
  })
  void aNameExistsIfItHasRecordsOrLeadsToSome(String name, String type, String code, int records)
      throws IOException {
    catalog.put(Instances.at("a.b.c", "a"));
    catalog.put(Instances.at("pay", "a", "10.0.0.1", 80));
    catalog.put(Instances.at("pay", "b", "10.0.0.1", 81));
    catalog.put(Instances.at("idle", "a").withOverride(Status.OUT_OF_SERVICE));

    Message reply = ask(question(name, type), true);

    assertThat(Rcode.string(reply.getRcode())).isEqualTo(code);
    assertThat(reply.getSection(Section.ANSWER))
        .hasSize(records)
        .allMatch(record -> record.getTTL() == 7);
    assertThat(reply.getSection(Section.AUTHORITY))
        .hasSize(records > 0 || code.equals("REFUSED") ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource({
    "A, 0, true, 512",
    "A, 4096, true, 1232",
    "SRV, 1000, true, 1000",
    "A, 0, false, 65535",
    "SRV, 512, false, 65535"
  })
  void anAnswerThatIsTooLargeHoldsWhatFits(String type, int edns, boolean udp, int limit)
      throws IOException {
    IntStream.range(0, udp ? 100 : 4200)
        .forEach(
            n -> catalog.put(Instances.at("big", "i" + n, "10.0." + n / 250 + "." + n % 250, 80)));
    Message query = question("big.service", type);
    if (edns > 0) {
      query.addRecord(new OPTRecord(edns, 0, 0), Section.ADDITIONAL);
    }

    Message reply = ask(query, udp);

    assertThat(reply.numBytes()).isBetween(limit - 70, limit);
    assertThat(reply.getHeader().getFlag(Flags.TC)).isEqualTo(udp);
    assertThat(reply.getSection(Section.ANSWER))
        .isNotEqualTo(ask(query, udp).getSection(Section.ANSWER));
  }

  @ParameterizedTest
  @CsvSource({"A, 72", "SRV, 22"})
  void noLengthOfNameLeavesATruncatedAnswerEmpty(String type, int least) throws IOException {
    for (int length = 1; length <= 16; length++) {
      String service = "s".repeat(length);
      IntStream.range(0, 80)
          .forEach(n -> catalog.put(Instances.at(service, "i" + n, "10.0.0." + n, 80)));
      Message query = question(service + ".service", type);
      query.addRecord(new OPTRecord(1232, 0, 0), Section.ADDITIONAL);

      Message reply = ask(query, true);

      assertThat(reply.getSection(Section.ANSWER)).hasSizeGreaterThanOrEqualTo(least);
      assertThat(reply.numBytes()).isLessThanOrEqualTo(1232);
    }
  }

  @Test
  void whatIsNoPlainQuestionGetsTheCodeForIt() throws IOException {
    Message later = question("service", "A");
    later.addRecord(new OPTRecord(512, 0, 1), Section.ADDITIONAL);
    Message update = question("service", "A");
    update.getHeader().setOpcode(Opcode.NOTIFY);
    Message answer = ask(question("service", "A"), true);

    assertThat(ask(later, true).getRcode()).isEqualTo(Rcode.BADVERS);
    assertThat(ask(update, true).getRcode()).isEqualTo(Rcode.NOTIMP);
    assertThat(ask(new Message(1), true).getRcode()).isEqualTo(Rcode.FORMERR);
    assertThat(responder.answer(answer.toWire(), true)).isEmpty();
  }

  @Test
  void aDamagedQuestionGetsAnAnswerWithItsIdOrNone() {
    catalog.put(Instances.at("pay", "a"));
    byte[] sound = question("pay.service", "SRV").toWire();
    Random random = new Random(1);

    for (int round = 0; round < 20_000; round++) {
      byte[] damaged = Arrays.copyOf(sound, 1 + random.nextInt(sound.length + 20));
      random.ints(3, 0, damaged.length).forEach(index -> damaged[index] = (byte) random.nextInt());

      responder
          .answer(damaged, true)
          .ifPresent(
              reply ->
                  assertThat(reply)
                      .startsWith(damaged[0], damaged[1])
                      .hasSizeLessThanOrEqualTo(1232));
    }
  }

  private static Message question(String name, String type) {
    return Message.newQuery(
        Record.newRecord(
            Name.fromConstantString(name + ".fleet.test."), Type.value(type), DClass.IN));
  }

  private Message ask(Message query, boolean udp) throws IOException {
    return new Message(responder.answer(query.toWire(), udp).orElseThrow());
  }
}
