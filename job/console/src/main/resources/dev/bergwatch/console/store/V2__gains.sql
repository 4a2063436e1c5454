-- What each request's rewrites gained. A resolution that comes again replaces its row.
-- The figures are floating-point, so that no record can make a sum overflow.
CREATE TABLE gains (
  table_id BIGINT NOT NULL,
  request_id TEXT ${bytewise} NOT NULL,
  of_manifests BOOLEAN NOT NULL,
  resolved_ms BIGINT NOT NULL,
  files_before DOUBLE PRECISION NOT NULL,
  files_after DOUBLE PRECISION NOT NULL,
  bytes_before DOUBLE PRECISION NOT NULL,
  bytes_after DOUBLE PRECISION NOT NULL,
  delete_files_before DOUBLE PRECISION NOT NULL,
  delete_files_after DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (table_id, request_id)
) ${clustered};
CREATE INDEX gains_by_end ON gains (resolved_ms);

-- The sums of gains, so that a page reads two rows for a table, however many requests it had.
CREATE TABLE gain_sums (
  table_id BIGINT NOT NULL,
  of_manifests BOOLEAN NOT NULL,
  requests BIGINT NOT NULL,
  files_before DOUBLE PRECISION NOT NULL,
  files_after DOUBLE PRECISION NOT NULL,
  bytes_before DOUBLE PRECISION NOT NULL,
  bytes_after DOUBLE PRECISION NOT NULL,
  delete_files_before DOUBLE PRECISION NOT NULL,
  delete_files_after DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (table_id, of_manifests)
) ${clustered};
