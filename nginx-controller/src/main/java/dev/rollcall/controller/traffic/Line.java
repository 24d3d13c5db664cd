package dev.rollcall.controller.traffic;

import dev.rollcall.controller.nginx.TrafficLog;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a gateway says of one request, in the format of {@link TrafficLog}.
 *
 * @param weight how many requests it stands for
 * @param code the HTTP status; for gRPC, the one that means the same as its status
 * @param service as the caller typed it; "-" for none
 * @param peer the address and port that was tried last; "-" for none
 */
record Line(int weight, int code, double seconds, String service, String peer) {
  private static final Pattern FORMAT =
      Pattern.compile(
          "([1-9]\\d{0,4}) (\\d{3}) (\\d{1,9}[.]\\d{3}) (\\S+) (-|\\d\\d?) (?:.* )?(\\S+)");

  /** By gRPC status. {@link TrafficLog} samples those of 500 and more as errors. */
  private static final List<Integer> GRPC_CODES =
      List.of(200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401);

  /** Empty for any other message. */
  static Optional<Line> parse(String message) {
    Matcher line = FORMAT.matcher(message);
    return line.matches()
        ? Optional.of(
            new Line(
                Integer.parseInt(line.group(1)),
                code(Integer.parseInt(line.group(2)), line.group(5)),
                Double.parseDouble(line.group(3)),
                line.group(4),
                line.group(6)))
        : Optional.empty();
  }

  /** Whether the instance is known to have answered. nginx logs 499 if the caller left first. */
  boolean wasAnswered() {
    return code < 499;
  }

  /** Whether an old worker passed the request to a current one, which tells of it too. */
  boolean wasRelayed() {
    return peer.startsWith("unix:");
  }

  boolean isError() {
    return code / 100 == 5;
  }

  private static int code(int status, String grpcStatus) {
    if (status != 200 || grpcStatus.equals("-")) {
      return status;
    }
    int number = Integer.parseInt(grpcStatus);
    return number < GRPC_CODES.size() ? GRPC_CODES.get(number) : 500;
  }
}
