package dev.rollcall.controller.nginx;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The log by which gateways tell the controller of requests. It goes by UDP, which never blocks
 * nginx. A line is {@code WEIGHT STATUS SECONDS GRPC_STATUS}, then the {@link #tries} of the
 * request, and those of each login service that was asked. A field with no value is "-" or empty.
 *
 * @param target an IP literal and a port; a name that did not resolve would stop every reload
 * @param tag comes before each line. It is a secret, by which the controller knows a gateway.
 * @param weight one line is sent for this many requests that are no errors; at most 10,000
 * @param errorWeight the same for errors, and for requests with a try that failed
 * @param busyServices those that the log shows to get many requests
 * @param unsampled services with a line for each request that is no error, whatever the weight
 */
public record TrafficLog(
    String target,
    String tag,
    int weight,
    int errorWeight,
    Set<String> busyServices,
    Set<String> unsampled) {

  /** Reading a map fixes its value, so the tries before an error page keep their service. */
  static final String KEEP_SERVICE =
      "if ($upstream_addr) { set $rollcall_kept $rollcall_counted; }";

  void write(ConfigText out) {
    String usual = unsampled.isEmpty() ? "$rollcall_sample" : writeUnsampled(out);
    out.lines(
        """

        map "$sent_http_grpc_status$sent_trailer_grpc_status" $rollcall_grpc_status { "" -; "~^(?<rollcall_code>\\d\\d?)$" $rollcall_code; default 2; }
        map $rollcall_service $rollcall_counted { "" -; default $rollcall_service; }
        split_clients $request_id $rollcall_sample { %s }
        split_clients $request_id $rollcall_error_sample { %s }
        map $status$rollcall_grpc_status:$upstream_status $rollcall_weight {
          200-:200 %s;
          "~^(?:5|499|200(?:2|4|1[2-5]):|.* )" $rollcall_error_sample;
          default %s;
        }
        log_format rollcall_traffic "$rollcall_weight $status $request_time $rollcall_grpc_status%s$rollcall_asked";
        access_log syslog:server=%s,nohostname,tag=%s rollcall_traffic if=$rollcall_weight;
        """
            .formatted(
                sample(weight),
                sample(errorWeight),
                usual,
                usual,
                tries("$rollcall_counted"),
                target,
                tag));
  }

  /** A service, and four lists with an entry for each try. */
  static String tries(String service) {
    return "|"
        + service
        + "|$upstream_addr|$upstream_status|$upstream_header_time|$upstream_bytes_sent";
  }

  /** Only the error log says why a certificate was refused. This one replaces the inherited one. */
  void writeErrorLog(ConfigText out) {
    out.line("error_log stderr warn;")
        .line("error_log syslog:server=%s,nohostname,tag=%s error;".formatted(target, tag));
  }

  /** The slash keeps a service named "default" from being read as a keyword. */
  private String writeUnsampled(ConfigText out) {
    Map<String, String> weights = new TreeMap<>(Map.of("default", "$rollcall_sample"));
    unsampled.forEach(service -> weights.put("/" + service, "1"));
    out.map("/$rollcall_counted", "$rollcall_own_sample", weights);
    return "$rollcall_own_sample";
  }

  private static String sample(int weight) {
    return weight == 1 ? "* 1;" : BigDecimal.valueOf(10_000 / weight, 2) + "% " + weight + "; * 0;";
  }
}
