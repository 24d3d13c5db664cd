package dev.rollcall.api.http;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.InvalidInputException;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpStatus;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads and encodes message bodies. */
public final class Bodies {
  public static final int MAX_BYTES = 64 * 1024;
  public static final int MAX_DEPTH = 16;
  public static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          // So that a version of 1.10 does not become 1.1.
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final Duration READ_TIMEOUT = ofSeconds(10);

  private Bodies() {}

  public static Mono<byte[]> read(ServerRequest request) {
    // Checked before reading, so that a client that sends Expect: 100-continue is spared the
    // upload.
    if (request.headers().contentLength().orElse(0) > MAX_BYTES) {
      return Mono.error(tooLarge());
    }
    return DataBufferUtils.join(request.exchange().getRequest().getBody(), MAX_BYTES)
        .map(
            buffer -> {
              byte[] bytes = new byte[buffer.readableByteCount()];
              DataBufferUtils.release(buffer.read(bytes));
              return bytes;
            })
        .defaultIfEmpty(new byte[0])
        .onErrorMap(DataBufferLimitException.class, overLimit -> tooLarge())
        .timeout(
            READ_TIMEOUT,
            Mono.error(
                () ->
                    new ResponseStatusException(
                        HttpStatus.REQUEST_TIMEOUT, "The body did not arrive")));
  }

  public static JsonNode parseJson(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (JacksonException e) {
      throw new InvalidInputException("body", "is not valid JSON: " + e.getOriginalMessage());
    } catch (NumberFormatException e) {
      throw new InvalidInputException("body", "has a number whose exponent is out of range");
    }
  }

  /**
   * Runs work that grows with the catalog off the event loop, where it would hold up other
   * requests.
   */
  public static <T> Mono<T> offEventLoop(Supplier<T> work) {
    return Mono.fromSupplier(work).subscribeOn(Schedulers.boundedElastic());
  }

  private static ResponseStatusException tooLarge() {
    return new ResponseStatusException(
        HttpStatus.CONTENT_TOO_LARGE, "The body may be at most " + MAX_BYTES + " bytes");
  }
}
