package dev.rollcall.core.catalog;

/** Input that cannot be accepted. The message names the field and says what would be accepted. */
public final class InvalidInputException extends RuntimeException {
  private final String field;
  private final String problem;

  public InvalidInputException(String field, String problem) {
    super(field + " " + problem);
    this.field = field;
    this.problem = problem;
  }

  /** The same fault, with the name of what holds the field put before it. */
  public InvalidInputException within(String prefix) {
    return new InvalidInputException(prefix + field, problem);
  }

  public String field() {
    return field;
  }
}
