package dev.rollcall.controller.nginx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instances;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * nginx before 1.30.4 and 1.31.3 sizes a text before it fills it in, and overruns it if a variable
 * grows meanwhile (CVE-2026-42533). That takes a map that changes a capture which was already read.
 */
class MapCapturesTest {

  private static final Pattern MAP =
      Pattern.compile("map (\"[^\"]*\"|\\S+) (\\$\\w+) \\{((?:\"[^\"]*\"|[^}\"])*)}");
  private static final Pattern CAPTURE = Pattern.compile("\\(\\?<(\\w+)>");
  private static final Pattern TEXT = Pattern.compile("\"[^\"\\n]*\"|'[^'\\n]*'|[^\\s;]+");

  @Test
  void noFileOfTheGatewayHasTheFormThatOverrunsABuffer() throws IOException {
    ConfigText all = new ConfigText();
    new TrafficLog("127.0.0.1:9", "tag", 1, 1, Set.of(), Set.of()).write(all);
    all.lines(
        Renderings.of(
            List.of(Instances.at("pay", "a")),
            "r: {service: pay, paths: /a, balance: Cookie, rewriteRedirects: true, cors: {origins:"
                + " '*'}, rateLimit: {perSecond: 1, header: a}, auth: {service: pay, path: /}}"));
    try (Stream<Path> files = Files.list(Path.of("../helm/rollcall/gateway"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".conf")).toList()) {
        all.lines(Files.readString(file));
      }
    }

    String text = all.finish().text(1);
    assertThat(MAP.matcher(text).results()).hasSizeGreaterThan(20);
    assertThat(faults(text)).isEmpty();
  }

  @Test
  void bothFormsAreFound() {
    assertThat(faults("map $uri $m { \"~(?<c>.*)\" $c; } set $t \"$c $m\";"))
        .containsExactly("\"$c $m\"");
    assertThat(faults("map a:$c $m { volatile; \"~(?<c>.*)\" $c; }")).containsExactly("a:$c");
  }

  @ParameterizedTest
  @CsvSource({"../helm/rollcall/values.yaml", "../compose.yaml"})
  void theImageIsNamedByAVersionThatHasTheFix(Path file) throws IOException {
    assertThat(Files.readString(file)).containsPattern("1\\.30\\.([4-9]|\\d\\d)-alpine");
  }

  private static List<String> faults(String config) {
    List<String> found = new ArrayList<>();
    for (Matcher map = MAP.matcher(config); map.find(); ) {
      for (Matcher capture = CAPTURE.matcher(map.group(3)); capture.find(); ) {
        String read = "\\$(" + capture.group(1) + "|\\d)\\b";
        if (Pattern.compile(read).matcher(map.group(1)).find()) {
          found.add(map.group(1));
        }
        Pattern beforeTheMap = Pattern.compile(read + ".*" + Pattern.quote(map.group(2)) + "\\b");
        TEXT.matcher(config)
            .results()
            .map(text -> text.group())
            .filter(beforeTheMap.asPredicate())
            .forEach(found::add);
      }
    }
    return found;
  }
}
