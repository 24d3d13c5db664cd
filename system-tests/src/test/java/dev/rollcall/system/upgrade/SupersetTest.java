package dev.rollcall.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Project;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SupersetTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {properties: {a: {}}}             | {properties: {a: {}, b: {required: [c]}}} |
          {properties: {a: {}}}             | {properties: {}}                  | /properties/a
          {properties: {summary: {}}}       | {properties: {}}                  | /properties/summary
          {description: a, type: string}    | {type: integer}                   | /type
          {type: string}                    | {type: [integer, string]}         |
          {type: string}                    | {type: [integer, boolean]}        | /type/string
          {enum: [a, b]}                    | {enum: [c, b, a]}                 |
          {enum: [a, b]}                    | {enum: [a]}                       | /enum/b
          {required: [a, b]}                | {required: [b]}                   |
          {required: [a]}                   | {required: [a, b]}                | /required/b
          {minimum: 1, maximum: 5}          | {maximum: 6}                      |
          {minimum: 1, maximum: 5}          | {minimum: 2, maximum: 5}          | /minimum
          {maximum: 5}                      | {maximum: 4}                      | /maximum
          {type: string}                    | {type: string, pattern: a}        | /pattern
          {priority: 0}                     | {}                                |
          {priority: 0}                     | {priority: 1}                     | /priority
          {priority: 1}                     | {}                                | /priority
          {list: [{name: a, in: query}]}    | {list: [{name: b}, {name: a, in: query}]} |
          {list: [{name: a, in: query}]}    | {list: [{name: a}]}               | /list/a/in
          """)
  void aLaterVersionMayOnlyAddAndLoosen(String earlier, String later, String loss) {
    assertThat(Superset.losses(Project.yaml(earlier), Project.yaml(later)))
        .isEqualTo(Stream.ofNullable(loss).toList());
  }
}
