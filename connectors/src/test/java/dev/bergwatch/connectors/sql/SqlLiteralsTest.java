package dev.bergwatch.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlLiteralsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      spark ; a1 = 'x' and `b 2` > -1.5e-3 ; a1 = '***' and `b 2` > -***
      spark ; f(10L, .5, 1., 2.5BD, 7up) ; f(***, ***, ***, ***, ***)
      spark ; f('it\\'s', "x", 'a''b', r'\\', X'1f') ; f('***', '***', '***', '***', '***')
      trino ; f('c:\\', "x", U&'y', 0xFF, 1_000) ; f('***', "x", '***', ***, ***)
      spark ; a/* x /* 'y */ z */b -- it's ; a b
      trino ; a/* x /* y */b ; a b
      spark ; f($$ x $$, '--', '/*') + a ; f('***', '***', '***') + a
      spark ; a = 'x and b = 'y' and c ; a = '***'
      trino ; a = 'it\\'s x' and c ; a = '***'
      trino ; f('it\\'s x', 'y\\'s') ; f('***'
      spark ; a /* x ; a '***'
      other ; f("x", 'y') ; f('***', '***')
      other ; f(a, 'x\\', 'y', 'z\\') ; f(a, '***'
      spark ; a/100 + 2/b ; a/ *** + ***/b
      other ; a # x ; a '***'
      other ; a // x ; a '***'
      """)
  void literalsAndCommentsGo(String dialect, String sql, String masked) {
    assertThat(SqlLiterals.masked(sql, dialect).strip()).isEqualTo(masked);
  }

  @Test
  void maskingTwiceIsMaskingOnce() {
    String once = SqlLiterals.masked("select a/100, 2/b, 3*4, 'x' from t", "spark");

    assertThat(SqlLiterals.masked(once, "spark")).isEqualTo(once).endsWith("from t");
  }

  @Test
  void linesStay() {
    assertThat(SqlLiterals.masked("select a -- x\nfrom t\n", "trino"))
        .isEqualTo("select a \nfrom t\n");
  }
}
