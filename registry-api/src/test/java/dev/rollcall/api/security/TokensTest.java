package dev.rollcall.api.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensTest {

  private static final String ONE = "0123456789abcdef";
  private static final String TWO = "fedcba9876543210";

  @TempDir private Path folder;

  @Test
  void anUntidyFileGivesEachTokenAllItsScopes() throws IOException {
    Tokens tokens =
        read(
            "\uFEFF# rotated yearly\r\n ADMIN = %s\r\n\r\nwrite.Pay, bill=%s\r\nread=%s"
                .formatted(ONE, TWO, TWO));

    assertThat(tokens.scopes(ONE)).containsExactly("admin");
    assertThat(tokens.scopes(TWO)).containsExactlyInAnyOrder("write.pay", "write.bill", "read");
    assertThat(tokens.scopes(ONE.toUpperCase(Locale.ROOT))).isEmpty();
    assertThat(tokens.toString()).doesNotContain(ONE, TWO);
  }

  @Test
  void aFolderNamesTheScopeByTheFileAndSkipsHiddenOnes() throws IOException {
    Files.writeString(folder.resolve("write.pay"), ONE + "\n" + TWO + "\n");
    Files.createDirectory(folder.resolve("..data"));

    assertThat(Stream.of(ONE, TWO).map(Tokens.read(folder)::scopes))
        .containsOnly(Set.of("write.pay"));
  }

  @ParameterizedTest
  @CsvSource({
    "TOKEN, the scope must be",
    "root=TOKEN, the scope must be",
    "write.=TOKEN, the scope must be",
    "TOKEN=admin, the scope must be",
    "admin=TOKEN!, a token is 16 or more",
    "admin=short, a token is 16 or more"
  })
  void aBadLineIsNamedAndNeverQuoted(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read("read=" + TWO + "\n" + line.replace("TOKEN", ONE)))
        .withMessageContaining("tokens line 2: " + message)
        .withMessageNotContaining(ONE);
  }

  @Test
  void bytesThatAreNotUtf8MatterOnlyOutsideComments() throws IOException {
    Path file = folder.resolve("tokens");

    Files.writeString(file, "# für Zahlungen\nread=" + ONE, StandardCharsets.ISO_8859_1);
    assertThat(Tokens.read(file).scopes(ONE)).containsExactly("read");

    Files.writeString(file, "read=" + ONE, StandardCharsets.UTF_16);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Tokens.read(file))
        .withMessageContaining("tokens line 1: ");
  }

  @Test
  void theSourceFollowsItsFileAndKeepsTheLastGoodTokens() throws IOException {
    read("read=" + ONE);
    TokenSource source = new TokenSource(folder.resolve("tokens"));

    Files.writeString(folder.resolve("tokens"), "read=" + TWO + "\nbroken");
    source.reread();
    assertThat(Stream.of(ONE, TWO).map(source.current()::scopes))
        .containsExactly(Set.of("read"), Set.of());

    Files.writeString(folder.resolve("tokens"), "read=" + TWO);
    source.reread();
    assertThat(Stream.of(ONE, TWO).map(source.current()::scopes))
        .containsExactly(Set.of(), Set.of("read"));
  }

  private Tokens read(String text) throws IOException {
    return Tokens.read(Files.writeString(folder.resolve("tokens"), text));
  }
}
