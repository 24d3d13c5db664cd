package dev.rollcall.core.catalog;

/** Input that cannot be accepted. The message names the field and says what would be accepted. */
public final class InvalidInputException extends RuntimeException {
  private final String field;

  public InvalidInputException(String field, String problem) {
    super(field + " " + problem);
    this.field = field;
  }

  public String field() {
    return field;
  }
}
