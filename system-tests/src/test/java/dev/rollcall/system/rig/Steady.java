package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** GETs at a fixed rate, whatever the answers, from callers that never retry. */
public final class Steady implements AutoCloseable {
  private final ConnectionProvider pool = ConnectionProvider.create("steady", 500);
  private final AtomicInteger successes = new AtomicInteger();
  private final AtomicInteger failures = new AtomicInteger();
  private final Stopwatch running = Stopwatch.createStarted();
  private final Disposable calls;
  private volatile Duration lastFailure = Duration.ZERO;

  /** Takes the URLs in turn. */
  public Steady(int perSecond, String... urls) {
    HttpClient client = HttpClient.create(pool).disableRetry(true);
    calls =
        Flux.interval(ofSeconds(1).dividedBy(perSecond))
            .onBackpressureDrop()
            .flatMap(
                count ->
                    client
                        .get()
                        .uri(urls[(int) (count % urls.length)])
                        .responseSingle(
                            (response, body) -> body.thenReturn(response.status().code() == 200))
                        .onErrorReturn(false))
            .subscribe(this::count);
  }

  public int failures() {
    return failures.get();
  }

  /** Since the start. */
  public Duration lastFailure() {
    return lastFailure;
  }

  /** Waits until this many more have ended. */
  public void await(int more) {
    int before = successes.get() + failures.get();
    eventually(() -> assertThat(successes.get() + failures.get()).isGreaterThan(before + more));
  }

  @Override
  public void close() {
    calls.dispose();
    pool.dispose();
  }

  private void count(boolean succeeded) {
    if (succeeded) {
      successes.incrementAndGet();
    } else {
      lastFailure = running.elapsed();
      failures.incrementAndGet();
    }
  }
}
