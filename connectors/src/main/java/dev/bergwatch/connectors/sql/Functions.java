package dev.bergwatch.connectors.sql;

import java.util.Set;
import java.util.regex.Pattern;

/**
 * The built-in functions of Spark and Trino that are in common use. A missing one costs lineage,
 * and never makes it wrong.
 */
final class Functions {
  private static final Set<String> AGGREGATES =
      names(
          """
          any any_value approx_count_distinct approx_distinct approx_most_frequent approx_percentile
          approx_set approx_top_k arbitrary array_agg avg bit_and bit_or bit_xor
          bitmap_construct_agg bitmap_or_agg bitwise_and_agg bitwise_or_agg bool_and bool_or
          checksum collect_list collect_set corr count count_if count_min_sketch covar_pop
          covar_samp every first first_value geometric_mean histogram histogram_numeric
          hll_sketch_agg hll_union_agg kurtosis last last_value listagg map_agg map_union max max_by
          mean median min min_by mode multimap_agg numeric_histogram percentile percentile_approx
          percentile_cont percentile_disc reduce_agg regr_avgx regr_avgy regr_count regr_intercept
          regr_r2 regr_slope regr_sxx regr_sxy regr_syy skewness some std stddev stddev_pop
          stddev_samp string_agg sum try_avg try_sum var_pop var_samp variance
          """);
  private static final Set<String> SCALARS =
      names(
          """
          abs acos acosh add_months aes_decrypt aes_encrypt aggregate all_match any_match array
          array_append array_compact array_contains array_distinct array_except array_insert
          array_intersect array_join array_max array_min array_position array_prepend array_remove
          array_repeat array_size array_sort array_union arrays_overlap arrays_zip ascii asin asinh
          assert_true at_timezone atan atan2 atanh base64 bigint bin binary bit_count bit_get
          bit_length bitwise_and bitwise_not bitwise_or bitwise_xor boolean bround btrim cardinality
          cast cbrt ceil ceiling char char_length character_length chr coalesce codepoint collate
          collation concat concat_ws contains conv convert_timezone cos cosh cot crc32 csc cube
          cume_dist curdate current_catalog current_database current_date current_schema
          current_time current_timestamp current_timezone current_user date date_add date_diff
          date_format date_from_unix_date date_parse date_part date_sub date_trunc dateadd datediff
          datepart day day_of_month day_of_week day_of_year dayname dayofmonth dayofweek dayofyear
          decimal decode degrees dense_rank double e element_at elt encode endswith equal_null exp
          expm1 extract factorial filter find_in_set flatten float floor forall format
          format_datetime format_number format_string from_base64 from_csv from_hex
          from_iso8601_date from_iso8601_timestamp from_json from_unixtime from_utc_timestamp
          from_utf8 from_xml get get_json_object getbit greatest grouping grouping_id hash hex
          hll_sketch_estimate hll_union hour hypot if ifnull ilike initcap input_file_name instr int
          is_finite is_nan is_variant_null isnan isnotnull isnull json_array_contains
          json_array_length json_exists json_extract json_extract_scalar json_format json_object_keys json_parse
          json_query json_size json_value lag last_day last_day_of_month lcase lead least left len
          length levenshtein levenshtein_distance ln localtimestamp locate log log10 log1p log2
          lower lpad ltrim luhn_check make_date make_dt_interval make_interval make_timestamp
          make_timestamp_ltz make_timestamp_ntz make_ym_interval map map_concat map_contains_key
          map_entries map_filter map_from_arrays map_from_entries map_keys map_values map_zip_with
          mask md5 minute mod monotonically_increasing_id month monthname months_between
          named_struct nanvl negative next_day none_match now nth_value ntile nullif nullifzero nvl
          nvl2 octet_length overlay parse_datetime parse_json parse_url percent_rank pi pmod
          position positive pow power printf quarter radians raise_error rand randn random rank
          reduce regexp regexp_count regexp_extract regexp_extract_all regexp_instr regexp_like
          regexp_replace regexp_split regexp_substr repeat replace reverse right rint rlike rollup
          round row row_number rpad rtrim schema_of_csv schema_of_json sec second sentences sequence
          session_user session_window sha sha1 sha2 sha256 sha512 shiftleft shiftright
          shiftrightunsigned shuffle sign signum sin sinh size slice smallint sort_array soundex
          space spark_partition_id split split_part split_to_map sqrt starts_with startswith
          str_to_map string strpos struct substr substring substring_index tan tanh timediff
          timestamp timestamp_micros timestamp_millis timestamp_seconds timestampadd timestampdiff
          tinyint to_base64 to_binary to_char to_csv to_date to_hex to_iso8601 to_json to_number
          to_timestamp to_timestamp_ltz to_timestamp_ntz to_unix_timestamp to_unixtime
          to_utc_timestamp to_utf8 to_varchar to_xml transform transform_keys transform_values
          translate trim trunc truncate try try_add try_cast try_divide try_element_at try_mod
          try_multiply try_parse_json try_subtract try_to_binary try_to_date try_to_number
          try_to_timestamp try_variant_get typeof ucase unbase64 unhex unix_date unix_micros
          unix_millis unix_seconds unix_timestamp upper url_decode url_encode url_extract_host
          url_extract_parameter url_extract_path user uuid variant_get version week week_of_year
          weekday weekofyear width_bucket window window_time with_timezone xpath xpath_string
          xxhash64 year year_of_week zeroifnull zip zip_with
          """);
  private static final Set<String> GENERATORS =
      names(
          """
          explode explode_outer inline inline_outer json_tuple posexplode posexplode_outer range
          stack unnest variant_explode variant_explode_outer
          """);
  private static final Pattern ICEBERG_TRANSFORM =
      Pattern.compile("(?:[^.]+\\.)?system\\.(?:bucket|truncate|years|months|days|hours)");

  private Functions() {}

  static boolean aggregates(String name) {
    return AGGREGATES.contains(name);
  }

  /** Whether it gives one value for each row. Ranking functions do. */
  static boolean transforms(String name) {
    return SCALARS.contains(name) || ICEBERG_TRANSFORM.matcher(name).matches();
  }

  /** Whether it makes rows of its arguments alone. */
  static boolean generates(String name) {
    return GENERATORS.contains(name);
  }

  private static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
