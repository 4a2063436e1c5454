package dev.bergwatch.connectors.sql;

import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.feature.Feature;
import net.sf.jsqlparser.statement.select.Select;

/**
 * JSqlParser on a budget. Its own time limit needs a second thread, which it cannot stop. Its
 * look-ahead, where the time goes, keeps calling the methods overridden here.
 */
final class BoundedParser extends CCJSqlParser {
  private final Budget budget;

  private BoundedParser(String sql, Budget budget) {
    super(new StringProvider(sql));
    this.budget = budget;
  }

  static Select select(String sql, Budget budget) throws ParseException {
    BoundedParser parser = new BoundedParser(sql, budget);
    parser.withAllowComplexParsing(true);
    if (parser.Statement() instanceof Select select
        && parser.getNextToken().kind == CCJSqlParserConstants.EOF) {
      return select;
    }
    throw new ParseException("Not one query");
  }

  @Override
  public boolean getAsBoolean(Feature feature) {
    budget.spend(1);
    return super.getAsBoolean(feature);
  }

  @Override
  protected boolean isFunctionAhead() {
    budget.spend(1);
    return super.isFunctionAhead();
  }

  @Override
  protected boolean isParenthesedSelectAhead() {
    budget.spend(1);
    return super.isParenthesedSelectAhead();
  }

  @Override
  protected boolean isParenthesedFromItemAhead() {
    budget.spend(1);
    return super.isParenthesedFromItemAhead();
  }

  /** The inherited one repeats every look-ahead, only to list what it expected. */
  @Override
  public ParseException generateParseException(String location) {
    return new ParseException("Unexpected token");
  }
}
