package dev.rollcall.api.eureka;

import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InvalidInputException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.xml.XmlMapper;

/**
 * A target for scripts/fuzz: a Eureka registration, in JSON or XML, is refused with a cause or
 * gives an instance that both formats can list.
 */
public final class EurekaBodyFuzzer {

  private EurekaBodyFuzzer() {}

  public static void fuzzerTestOneInput(byte[] body) {
    check(() -> Bodies.parseJson(body).path("instance"));
    check(() -> EurekaXml.read(body));
  }

  private static void check(Supplier<JsonNode> parser) {
    Instance instance;
    try {
      Submission submission = new Submission(parser.get(), Instant.EPOCH);
      instance =
          EurekaRules.register(
              Optional.empty(), submission, submission.at("10.0.0.1"), Instant.EPOCH);
    } catch (InvalidInputException refusal) {
      return;
    }
    Bodies.JSON.readTree(Format.JSON.instance(instance, InstanceDocument.Action.ADDED));
    XmlMapper.shared().readTree(Format.XML.instance(instance, InstanceDocument.Action.ADDED));
  }
}
