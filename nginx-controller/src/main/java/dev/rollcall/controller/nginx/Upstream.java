package dev.rollcall.controller.nginx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import com.google.common.net.PercentEscaper;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.routes.Policy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * One nginx upstream.
 *
 * @param servers at least one, since nginx refuses an upstream with none
 * @param backups get a request only when no server accepts it
 */
record Upstream(
    String label, Policy.Balance balance, List<Instance> servers, List<Instance> backups) {

  private static final PercentEscaper COMMENT = new PercentEscaper("-_.:", false);

  /** nginx builds 160 points for each unit of weight on a consistent hash's ring. */
  private static final int MAX_RING_WEIGHT = 1000;

  /**
   * Follows a policy's balance and zone.
   *
   * @param chosen at least one
   * @param all those too, and any more that a failed request may go on to
   */
  static Upstream of(String label, Policy policy, List<Instance> chosen, List<Instance> all) {
    List<Instance> near =
        policy
            .preferZone()
            .map(
                zone ->
                    chosen.stream()
                        .filter(each -> zone.equalsIgnoreCase(each.traits().zone()))
                        .toList())
            .filter(found -> !found.isEmpty())
            .orElse(chosen);
    Set<InstanceKey> first = near.stream().map(Instance::key).collect(toSet());
    return new Upstream(
        label,
        policy.balance().orElse(Policy.Balance.ROUND_ROBIN),
        near,
        all.stream().filter(each -> !first.contains(each.key())).toList());
  }

  /** nginx compares names one by one, for each request, so they should differ from the start. */
  String name() {
    return Hashing.murmur3_32_fixed().hashString(label, UTF_8).toString().substring(0, 4)
        + "."
        + label;
  }

  String service() {
    return servers.get(0).key().service();
  }

  String url() {
    Endpoint any = servers.get(0).endpoint();
    return any.protocol().lowerCase() + (any.scheme() == Scheme.HTTPS ? "s://" : "://") + name();
  }

  Stream<Instance> instances() {
    return Stream.concat(servers.stream(), backups.stream());
  }

  /** The variable by which a caller stays with one instance, if any. */
  Optional<String> hashKey() {
    return switch (balance) {
      case CLIENT_ADDRESS_HASH -> Optional.of("$rollcall_caller");
      case COOKIE -> Optional.of("$rollcall_sticky");
      case ROUND_ROBIN, LEAST_CONNECTIONS -> Optional.empty();
    };
  }

  /** A caller with no cookie is balanced by the one that it is about to get. */
  static void defineCookie(ConfigText out) {
    out.lines(
        """
        map $http_cookie $rollcall_sticky { "~(?:^|;) *rollcall-sticky=(?<rollcall_sent_cookie>\\w{32}) *(?:;|$)" $rollcall_sent_cookie; default $request_id; }
        map $rollcall_forwarded_proto $rollcall_secure { https "; Secure"; }
        map "$rollcall_sticky $request_id" $rollcall_new_cookie { "~^(\\w+) \\1$" "rollcall-sticky=$request_id; Path=/; HttpOnly; SameSite=Lax$rollcall_secure"; }
        map "" $rollcall_set_cookie { default ""; }
        """);
  }

  /** The gateway's script reads the comments, for its JSON log. */
  void write(ConfigText out, int zoneKilobytes, boolean busy, Map<InstanceKey, Integer> warming) {
    // Each step of a slow start would move callers that a hash keeps in place.
    Map<InstanceKey, Integer> percents = hashKey().isPresent() ? Map.of() : warming;
    ToIntFunction<Instance> weight = each -> weight(each) * percents.getOrDefault(each.key(), 100);
    out.block(
        "upstream " + name(),
        () -> {
          out.line("# service " + service());
          // Without shared memory each worker would balance on its own.
          out.line("zone rollcall " + zoneKilobytes + "k;");
          int divisor = servers.stream().mapToInt(weight).reduce(0, IntMath::gcd);
          List<String> lines =
              servers.stream()
                  .map(each -> server(each, weight.applyAsInt(each) / divisor, ""))
                  .toList();
          if (hashKey().isPresent()) {
            lines.forEach(out::line);
          } else {
            out.rotating(lines);
          }
          backups.forEach(each -> out.line(server(each, weight(each), " backup")));
          // nginx takes backup servers beside a hash or chance only if the method comes after them.
          method(servers.stream().mapToInt(weight).asLongStream().sum() / divisor)
              .ifPresent(out::line);
          // nginx sets up room for these idle connections at every reload.
          out.line(busy ? "keepalive 64;" : "keepalive 16;");
          // Shorter than common servers' idle limits, so that a POST never meets a closing
          // connection.
          out.line("keepalive_timeout 4s;");
        });
  }

  /** After a reload, round robin takes the heaviest first, so unequal weights go by chance. */
  private Optional<String> method(long totalWeight) {
    return switch (balance) {
      case ROUND_ROBIN -> Optional.of("random;").filter(random -> totalWeight > servers.size());
      case LEAST_CONNECTIONS -> Optional.of("least_conn;");
      case CLIENT_ADDRESS_HASH, COOKIE ->
          hashKey()
              .map(key -> "hash " + key + (totalWeight <= MAX_RING_WEIGHT ? " consistent;" : ";"));
    };
  }

  /** max_fails=0: the registry decides who is routed, and one timeout must not bench a service. */
  private static String server(Instance instance, int weight, String role) {
    String version = instance.traits().version();
    return "server "
        + instance.endpoint().authority()
        + (weight == 1 ? "" : " weight=" + weight)
        + role
        + " max_fails=0; # "
        + comment(instance.key().id())
        + (version == null ? "" : " " + comment(version));
  }

  private static int weight(Instance instance) {
    return instance.traits().weight();
  }

  /** Escapes can make a text nine times as long, and nginx refuses a line of over 4 KB. */
  private static String comment(String text) {
    return Ascii.truncate(COMMENT.escape(text), 1000, "...");
  }
}
