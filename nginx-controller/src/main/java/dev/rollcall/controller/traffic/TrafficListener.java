package dev.rollcall.controller.traffic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.Sites;
import dev.rollcall.controller.nginx.TrafficLog;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.loop.Loop;
import dev.rollcall.core.loop.Looping;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.time.SteadyClock;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/**
 * Receives the gateways' lines, on the UDP port with the number of the controller's HTTP port. The
 * leader's file names the leader, so a standby hears only from old workers.
 */
@Component
public final class TrafficListener implements Looping, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(TrafficListener.class);

  /** With the pause, this bounds the work that any flood can cause. The kernel drops the rest. */
  private static final int LINES_PER_ROUND = 500;

  private static final Duration BUSY_PAUSE = ofMillis(10);
  private static final Duration IDLE_PAUSE = ofMillis(50);

  private final TrafficSettings settings;
  private final LocalPools pools;
  private final ServerProperties server;
  private final Catalog catalog;
  private final SteadyClock clock;
  private final Labeller labeller = new Labeller();
  private final TrafficMetrics metrics = new TrafficMetrics();
  private final RequestPoster poster;
  private final List<SampleListener> judges;
  private final Sampler sampler;
  private final Sampler errorSampler;
  private final BusyServices busy = new BusyServices();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(4096);

  /** Anyone can send a datagram, from any address, but only gateways read the file. */
  private final String tag = UUID.randomUUID().toString().replace("-", "");

  private final Pattern fromGateway = Pattern.compile("<\\d+>.{15} " + tag + ": ");
  private volatile Runnable listener = () -> {};
  private @Nullable DatagramChannel channel;
  private @Nullable String target;

  TrafficListener(
      TrafficSettings settings,
      LocalPools pools,
      ServerProperties server,
      Catalog catalog,
      SteadyClock clock,
      RequestPoster poster,
      List<SampleListener> judges,
      PrometheusRegistry prometheus) {
    this.poster = poster;
    this.judges = judges;
    this.settings = settings;
    this.pools = pools;
    this.server = server;
    this.catalog = catalog;
    this.clock = clock;
    this.sampler = new Sampler(settings.trafficLinesPerSecond(), clock.instant());
    this.errorSampler = new Sampler(settings.trafficLinesPerSecond(), clock.instant());
    prometheus.register(metrics);
  }

  /** What the file of a pool with these services should say; empty if requests are not counted. */
  public Optional<TrafficLog> log(Predicate<String> served) {
    return Optional.ofNullable(target)
        .map(
            found ->
                new TrafficLog(
                    found,
                    tag,
                    sampler.weight(),
                    errorSampler.weight(),
                    busy.names(),
                    unsampled(served)));
  }

  /** Sets what to call when that changes. */
  public void onChange(Runnable next) {
    listener = next;
  }

  /** Is told the routes and peers that the gateways' file holds. */
  public void follow(RouteTable routes, Sites sites) {
    labeller.follow(routes, sites.known());
  }

  @PostConstruct
  void start() {
    if (pools.exposures().stream().noneMatch(Exposure::countsRequests)) {
      return;
    }
    try {
      DatagramChannel opened = DatagramChannel.open();
      channel = opened;
      opened.setOption(StandardSocketOptions.SO_RCVBUF, 1 << 21).configureBlocking(false);
      opened.bind(
          new InetSocketAddress(server.getAddress(), requireNonNullElse(server.getPort(), 0)));
      target = HostAndPort.fromParts(ownAddress(), opened.socket().getLocalPort()).toString();
      catalog
          .snapshots()
          .subscribe(snapshot -> labeller.follow(snapshot.services(), snapshot.changes()));

    } catch (IOException e) {
      log.warn("Requests are not counted; see rollcall.gateway.traffic-address. {}", e.toString());
    }
  }

  @Override
  public List<Loop> loops() {
    DatagramChannel opened = channel;
    return opened == null || target == null
        ? List.of()
        : List.of(new Loop("Counting requests", () -> round(opened)));
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }

  private String ownAddress() throws IOException {
    if (!settings.trafficAddress().isEmpty()) {
      return settings.trafficAddress();
    }
    InetAddress bound = server.getAddress();
    InetAddress own =
        bound == null || bound.isAnyLocalAddress() ? InetAddress.getLocalHost() : bound;
    // Made anew from its bytes, since nginx refuses an IPv6 address with a scope.
    return InetAddresses.toAddrString(InetAddress.getByAddress(own.getAddress()));
  }

  private Duration round(DatagramChannel source) {
    int received = 0;
    try {
      for (; received < LINES_PER_ROUND && source.receive(buffer.clear()) != null; received++) {
        read(ISO_8859_1.decode(buffer.flip()).toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (Sampler each : List.of(sampler, errorSampler)) {
      if (each.adjust(clock.instant())) {
        listener.run();
      }
    }
    if (busy.adjust(clock.instant())) {
      listener.run();
    }
    return received > 0 ? BUSY_PAUSE : IDLE_PAUSE;
  }

  private void read(String datagram) {
    Matcher header = fromGateway.matcher(datagram);
    if (header.lookingAt()) {
      String message = datagram.substring(header.end());
      Line.parse(message)
          .ifPresentOrElse(this::count, () -> TlsFailure.parse(message).ifPresent(poster::note));
    }
  }

  private void count(Line line) {
    if (!line.wasRelayed()) {
      (line.isSampledApart() ? errorSampler : sampler).note(line);
      Labeller.Labels labels = labeller.of(line);
      busy.note(labels.service(), line, clock.instant());
      metrics.count(labels, line);
      poster.count(labels, line);
    }
    // An error page relays a request after its tries.
    for (Line.Try tried : line.tries()) {
      // Lookups must still list an instance that only the gateway cannot verify.
      if (!poster.isUnverified(tried)) {
        labeller
            .instanceAt(tried.service(), tried.peer())
            .ifPresent(found -> count(found, tried, line));
      }
    }
  }

  private void count(Instance instance, Line.Try tried, Line line) {
    poster.count(instance, tried, line.weight());
    Instant now = clock.instant();
    Sample sample =
        new Sample(
            tried.failure(),
            tried.millis(),
            // One line from before the gateways stopped sampling would blur a trial's whole step.
            tried.failure().isEmpty() && isUnsampled(instance.key().service()) ? 1 : line.weight(),
            Math.max(sampler.weight(), errorSampler.weight()),
            now.minusMillis(Math.round(line.seconds() * 1000)),
            now);
    judges.forEach(judge -> judge.note(instance, sample));
  }

  private Set<String> unsampled(Predicate<String> served) {
    return catalog.snapshot().canaries().keySet().stream()
        .filter(served.and(this::isUnsampled))
        .collect(toSet());
  }

  /** A sample of a quiet service's requests would be too few to judge its trial by. */
  private boolean isUnsampled(String service) {
    Canary canary = catalog.snapshot().canaries().get(service);
    return canary != null
        && sampler.weight() > 1
        && canary.running().isPresent()
        && !busy.names().contains(service);
  }
}
