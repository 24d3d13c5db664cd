package dev.rollcall.controller.traffic;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.rollcall.controller.nginx.TrafficLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway says of one request, in the format of {@link TrafficLog}.
 *
 * @param weight how many requests it stands for
 * @param code the HTTP status; for gRPC, the one that means the same as its status
 * @param service as the caller typed it; "-" for none
 * @param peer the address and port that was tried last; "-" for none
 * @param tries those that say something of an instance, a login service's included
 */
record Line(int weight, int code, double seconds, String service, String peer, List<Try> tries) {
  /** Also if TLS failed, which nginx's variables do not tell apart. */
  static final String REFUSED = "connection refused";

  private static final Pattern HEAD =
      Pattern.compile("([1-9]\\d{0,4}) (\\d{3}) (\\d{1,9}[.]\\d{3}) (-|\\d\\d?)");

  private static final Splitter LIST = Splitter.onPattern(", | : ");
  private static final int FIELDS_OF_A_SERVICE = 5;
  private static final int CALLER_LEFT = 499;

  /** By gRPC status. {@link TrafficLog} samples those of 500 and more as errors. */
  private static final List<Integer> GRPC_CODES =
      List.of(200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401);

  /**
   * One try at one instance.
   *
   * @param failure its cause in a few words; empty if it succeeded
   * @param millis until its answer began; 0 if there was none
   */
  record Try(String service, String peer, Optional<String> failure, long millis) {}

  /** Empty for any other message. */
  static Optional<Line> parse(String message) {
    List<String> fields = Splitter.on('|').splitToList(message);
    Matcher head = HEAD.matcher(fields.get(0));
    if (!head.matches() || fields.size() < 3) {
      return Optional.empty();
    }
    int status = Integer.parseInt(head.group(2));
    int code = code(status, head.group(4));
    double seconds = Double.parseDouble(head.group(3));
    String service = fields.get(1);
    String peer = Lists.reverse(LIST.splitToList(fields.get(2))).get(0);
    List<Try> tries = new ArrayList<>();
    List<List<String>> byService =
        Lists.partition(fields.subList(1, fields.size()), FIELDS_OF_A_SERVICE);
    readTries(
        byService.get(0),
        code >= 500 && status == 200 ? "gRPC status " + head.group(4) : null,
        tries);
    // A caller's timeout is often shorter than the gateway's.
    if (status == CALLER_LEFT && seconds >= 1 && tries.isEmpty() && !peer.equals("-")) {
      tries.add(new Try(service, peer, Optional.of("no answer before the caller left"), 0));
    }
    byService.stream().skip(1).forEach(login -> readTries(login, null, tries));
    return Optional.of(
        new Line(Integer.parseInt(head.group(1)), code, seconds, service, peer, tries));
  }

  /** Whether an old worker passed the request to a current one, which tells of it too. */
  boolean wasRelayed() {
    return peer.startsWith("unix:");
  }

  boolean isError() {
    return code / 100 == 5;
  }

  /** Whether {@link TrafficLog} samples it with the errors. */
  boolean isSampledApart() {
    return isError()
        || code == CALLER_LEFT
        || tries.stream().filter(each -> each.service().equals(service)).count() > 1;
  }

  /** nginx cuts a line at 4 KB, so the lists of a request with very many tries may be short. */
  private static void readTries(List<String> fields, @Nullable String grpcError, List<Try> tries) {
    if (fields.size() < FIELDS_OF_A_SERVICE) {
      return;
    }
    List<List<String>> lists = fields.stream().skip(1).map(LIST::splitToList).toList();
    int count = lists.stream().mapToInt(List::size).min().orElseThrow();
    for (int i = 0; i < count; i++) {
      String status = lists.get(1).get(i);
      if (status.length() == 3) {
        Double seconds = Doubles.tryParse(lists.get(2).get(i));
        boolean connected = !lists.get(3).get(i).equals("0");
        tries.add(
            new Try(
                fields.get(0),
                lists.get(0).get(i),
                seconds != null
                    ? Optional.ofNullable(status.startsWith("5") ? "status " + status : grpcError)
                    : Optional.of(silence(status, connected)),
                seconds == null ? 0 : Math.round(seconds * 1000)));
      }
    }
  }

  private static String silence(String status, boolean connected) {
    if (status.equals("504")) {
      return connected ? "no answer in time" : "no connection in time";
    }
    return connected ? "connection closed with no valid answer" : REFUSED;
  }

  private static int code(int status, String grpcStatus) {
    if (status != 200 || grpcStatus.equals("-")) {
      return status;
    }
    int number = Integer.parseInt(grpcStatus);
    return number < GRPC_CODES.size() ? GRPC_CODES.get(number) : 500;
  }
}
