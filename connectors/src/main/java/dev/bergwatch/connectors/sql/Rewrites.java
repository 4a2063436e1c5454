package dev.bergwatch.connectors.sql;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Replaces syntax that JSqlParser lacks or misreads by syntax that names the same tables and
 * columns. The meaning is not kept: no value is ever computed.
 *
 * <p>A rule sees one level of brackets. There every token has a space on either side, a number is
 * {@code 0}, a string is {@code ''}, and an inner level is {@code (7)} or {@code [7]}.
 */
final class Rewrites {
  private static final String GROUP = "\\(\\d+\\)";
  // No rule may swallow a word that leads to a table.
  private static final String NAME = "(?!(?:from|join|select) )[a-z_]\\w*+";
  private static final String PATH = NAME + "(?: \\. " + NAME + ")*+";
  private static final String UNIT =
      "(?:year|quarter|month|week|dayofyear|day|hour|minute|second|millisecond|microsecond)s?";
  private static final String CLAUSE =
      "(?:select|from|where|group|having|order|limit|union|intersect|except|minus|lateral|join"
          + "|left|right|full|inner|cross|window|qualify|sort|cluster|distribute|as) ";
  private static final String OPERAND = "(?:0|" + GROUP + "|" + PATH + "(?: " + GROUP + ")?)";

  private record Rule(Pattern pattern, String replacement) {
    /** The pattern matches whole tokens, and takes the space before them. */
    Rule(String tokens, String replacement) {
      this(
          Pattern.compile("(?i) (?:" + tokens + ")(?= )"),
          replacement.isEmpty() ? "" : " " + replacement);
    }
  }

  private static final List<Rule> LITERALS =
      List.of(
          new Rule("''(?: '')++", "''"),
          new Rule(
              "interval(?:(?:(?: [+-])? (?:0|'') %1$s(?: %2$s)?(?: to %1$s(?: %2$s)?)?)+| '')"
                  .formatted(UNIT, GROUP),
              "0"),
          new Rule("([+-] 0) " + UNIT + "(?<=s)", "$1"),
          new Rule(
              "(?:(?:date|time|timestamp(?:_[ln]tz)?|decimal|real|double(?: precision)?|json|uuid"
                  + "|(?:var)?char|(?:big|small|tiny)?int|integer|boolean|ipaddress) )?''",
              "0"),
          new Rule(
              "(?:current_(?:date|time|timestamp|user|catalog|schema|path)|localtime(?:stamp)?"
                  + "|session_user|grouping__id)(?! \\()",
              "0"));

  private static final List<Rule> OPERATORS =
      List.of(
          new Rule(
              "(?:for )?(?:version|timestamp|system_version|system_time) as of %1$s(?: [+-] %1$s)*"
                  .formatted(OPERAND),
              ""),
          new Rule(":: " + NAME + "(?: " + GROUP + ")?|collate " + NAME + "|escape 0", ""),
          new Rule("(?:ignore|respect) nulls|nulls (?:first|last)|" + NAME + " =>", ""),
          new Rule("(%1$s) within group (%1$s)".formatted(GROUP), "( $1 , $2 )"),
          new Rule("array \\[(\\d+)\\]", "array ($1)"),
          new Rule("\\[(\\d+)\\](?: \\. " + NAME + ")*+", "+ ($1)"),
          new Rule("(" + GROUP + ")(?: \\. " + NAME + ")++", "$1 + 0"),
          new Rule(": " + PATH, "+ 0"),
          new Rule(
              "at time zone|\\|\\||[%&|^]|<<|>>>?|(?<!select |, )div(?= [0(]| (?!"
                  + CLAUSE
                  + ")[a-z_])",
              "+"),
          new Rule("(?:rlike|regexp|ilike)(?! ,| " + CLAUSE + "| $)", "like"),
          // The parser allows one comparison in an expression, and any number of sums.
          new Rule("(?:(?:not )?like|[<>!=]?=|<=?>|[<>])(?: (?:any|some|all)(?= \\())?", "+"),
          new Rule("is (?:not )?distinct from", "+"),
          new Rule("is (?:not )?(?:null|true|false|unknown)", "+ 0"),
          new Rule("[!~]|(?<=\\+ )not", "-"),
          new Rule("[+-](?: [+-])++", "-"),
          new Rule(
              "(" + NAME + "|" + GROUP + ") -> ([^,]*[^, ])",
              PlainSql.LAMBDA + " ( ( $1 ) , ( $2 ) )"));

  private static final List<Rule> CLAUSES =
      List.of(
          new Rule("(?:left )?(?:semi|anti) join", "left semi join"),
          new Rule("tablesample(?: %s)? %2$s(?: repeatable %2$s)?".formatted(NAME, GROUP), ""),
          new Rule("(?<!^ )with (?:cube|rollup|ordinality)", ""),
          new Rule("group by (?:all|distinct)(?! " + CLAUSE + "| $)", "group by"),
          new Rule("(by|,) grouping sets", "$1 rollup"),
          new Rule("grouping sets", ", rollup"),
          new Rule("(?:distribute|cluster|sort) by", "order by"),
          new Rule("(order by .*?) order by", "$1 ,"),
          new Rule("limit (?:0|all)|offset 0(?: rows?)?", ""),
          new Rule("fetch (?:first|next)(?: 0)? rows? (?:only|with ties)", ""),
          new Rule("minus(?= select | all | distinct | \\()", "except"),
          new Rule(
              "lateral view(?: outer)? (%1$s %2$s) (%3$s)(?: as)? (?!%4$s)(%3$s(?: , %3$s)*+)"
                  .formatted(PATH, GROUP, "(?!as )" + NAME, CLAUSE),
              "cross join $1 $2 ( $3 )"),
          new Rule(
              "lateral view(?: outer)? (%s %s) as (%3$s(?: , %3$s)*+)".formatted(PATH, GROUP, NAME),
              "cross join $1 unnamed ( $2 )"),
          new Rule("lateral view(?: outer)?", "cross join"),
          new Rule(
              "(?<=^ |union |intersect |except |all |distinct |\\) )table (?!%s)(%s)"
                  .formatted(CLAUSE, PATH),
              "( select * from $1 )"),
          // The parser looks only so far ahead for the operator after a first branch in brackets.
          new Rule("(?<=^ )(" + GROUP + ")(?= (?:union|intersect|except) )", "select * from $1"));

  private static final List<Rule> CAST = List.of(new Rule("as .*[^ ]", ""));
  private static final List<Rule> EXTRACT = List.of(new Rule("(?<=^ )\\S+ from", ""));
  private static final List<Rule> STRUCT = List.of(new Rule("as " + NAME, ""));
  private static final List<Rule> DATE_ARITHMETIC =
      List.of(new Rule("(?<=^ )" + UNIT + "(?= ,[^,]*,)", "0"));
  private static final List<Rule> WORDS_FOR_COMMAS =
      List.of(
          new Rule("(?<=^ )(?:both|leading|trailing)(?: from)?(?! $)", ""),
          new Rule("from|for|placing", ","));
  private static final List<Rule> POSITION = List.of(new Rule("in", ","));
  private static final List<Rule> JSON_OPTIONS =
      List.of(new Rule("(?<=, '' )(?!passing )[a-z].*[^ ]", ""));
  private static final List<Rule> ORDERED_SET =
      List.of(
          new Rule(
              "(?<=^ )(?:distinct|order by)|(?<!by |^ |, )(?:asc|desc)|on overflow .*[^ ]", ""));
  private static final List<Rule> FRAME =
      List.of(
          new Rule("(?:rows|range|groups) (?:between|unbounded|current|interval|0) .*[^ ]", ""));

  private Rewrites() {}

  /**
   * @param before the word before this level's bracket, in lower case
   */
  static String apply(String level, String before, Dialect dialect, Budget budget) {
    List<Rule> arguments =
        switch (before) {
          case "cast", "try_cast" -> CAST;
          case "extract" -> EXTRACT;
          case "struct" -> STRUCT;
          case "substring", "substr", "overlay", "trim" -> WORDS_FOR_COMMAS;
          case "position" -> POSITION;
          case "json_value", "json_query", "json_exists" -> JSON_OPTIONS;
          case "group", "listagg", "string_agg" -> ORDERED_SET;
          case "over", "as" -> FRAME;
          case "timestampadd",
              "timestampdiff",
              "timediff",
              "dateadd",
              "datediff",
              "date_add",
              "date_diff" ->
              dialect == Dialect.SPARK ? DATE_ARITHMETIC : List.of();
          default -> List.of();
        };
    // After AS comes a window or a query, and a query's columns may be called anything.
    boolean query = level.toLowerCase(Locale.ROOT).contains(" select ");
    String text = level;
    for (List<Rule> rules :
        List.of(query ? List.<Rule>of() : arguments, LITERALS, OPERATORS, CLAUSES)) {
      for (Rule rule : rules) {
        text = rule.pattern().matcher(budget.metered(text)).replaceAll(rule.replacement());
      }
    }
    return text;
  }
}
