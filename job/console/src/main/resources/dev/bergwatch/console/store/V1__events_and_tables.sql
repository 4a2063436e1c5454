-- Released migrations never change: Flyway holds each database to their checksums.
-- Times are milliseconds since 1970. Database.java has each dialect's placeholders.

-- One row. Every writer locks it first, so two consoles on one database take turns.
CREATE TABLE progress (
  batch BIGINT NOT NULL,
  last_seq BIGINT NOT NULL,
  last_table_id BIGINT NOT NULL,
  skipped BIGINT NOT NULL,
  describe_wanted BOOLEAN NOT NULL,
  describe_id TEXT
);
INSERT INTO progress VALUES (0, 0, 0, 0, FALSE, NULL);

-- Written in the transaction that stores the records before them.
CREATE TABLE positions (
  topic TEXT NOT NULL,
  topic_partition INTEGER NOT NULL,
  topic_id TEXT NOT NULL,
  next_offset BIGINT NOT NULL,
  PRIMARY KEY (topic, topic_partition)
);

CREATE TABLE kinds (
  id INTEGER PRIMARY KEY,
  type TEXT NOT NULL,
  routine BOOLEAN NOT NULL,
  derived BOOLEAN NOT NULL
);

-- time_ms is the event's own; at_ms is its place in lists, which follows its table's log.
-- VersionKey.java explains version.
CREATE TABLE events (
  seq ${row_id} PRIMARY KEY,
  id TEXT ${bytewise} NOT NULL,
  kind INTEGER NOT NULL,
  table_id BIGINT NOT NULL,
  at_ms BIGINT NOT NULL,
  time_ms BIGINT NOT NULL,
  stored_ms BIGINT NOT NULL,
  version BIGINT NOT NULL,
  property TEXT ${bytewise},
  actor TEXT ${bytewise},
  json TEXT NOT NULL
);
CREATE UNIQUE INDEX events_once ON events (version, id);
CREATE INDEX events_by_kind ON events (kind, at_ms, seq);
CREATE INDEX events_by_table ON events (table_id, kind, at_ms, seq, actor);
CREATE INDEX events_by_property ON events (property, kind, at_ms, seq, actor)
  WHERE property IS NOT NULL;
CREATE INDEX events_by_actor ON events (actor, kind, at_ms, seq) WHERE actor IS NOT NULL;

-- No index holds a column that a commit changes.
CREATE TABLE tables (
  id ${row_id} PRIMARY KEY,
  name TEXT ${bytewise} NOT NULL,
  folded_name TEXT ${bytewise} NOT NULL,
  uuid TEXT ${bytewise},
  state TEXT NOT NULL,
  described BOOLEAN NOT NULL,
  failure TEXT,
  snapshot_id TEXT,
  data_files BIGINT,
  delete_files BIGINT,
  records BIGINT,
  bytes BIGINT,
  last_commit_ms BIGINT,
  last_at_ms BIGINT NOT NULL,
  last_stored_ms BIGINT NOT NULL,
  open_alerts INTEGER NOT NULL DEFAULT 0,
  severity INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tables_by_name ON tables (name, id);
CREATE INDEX tables_by_uuid ON tables (uuid);

-- Every name that a table has had, its present one too.
CREATE TABLE names (
  name TEXT ${bytewise} NOT NULL,
  table_id BIGINT NOT NULL,
  PRIMARY KEY (name, table_id)
) ${clustered};
CREATE INDEX names_by_table ON names (table_id);

CREATE TABLE definitions (
  table_id ${row_id} PRIMARY KEY,
  json TEXT NOT NULL
);

-- For searches. The definition has the keys and values uncut.
CREATE TABLE properties (
  table_id BIGINT NOT NULL,
  name TEXT ${bytewise} NOT NULL,
  value TEXT ${bytewise} NOT NULL,
  PRIMARY KEY (table_id, name)
) ${clustered};
CREATE INDEX properties_by_value ON properties (name, value, table_id);

-- The size of main after each of its moves.
CREATE TABLE sizes (
  table_id BIGINT NOT NULL,
  at_ms BIGINT NOT NULL,
  seq BIGINT NOT NULL,
  snapshot_id TEXT,
  operation TEXT,
  data_files BIGINT,
  delete_files BIGINT,
  records BIGINT,
  bytes BIGINT,
  PRIMARY KEY (table_id, at_ms, seq)
) ${clustered};

-- One row from a raising to its end; seq is that of the event which raised it.
CREATE TABLE alerts (
  seq ${row_id} PRIMARY KEY,
  alert_id TEXT ${bytewise} NOT NULL,
  table_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  rule TEXT NOT NULL,
  severity INTEGER NOT NULL,
  standing BOOLEAN NOT NULL,
  state TEXT NOT NULL,
  raised_ms BIGINT NOT NULL,
  ends_ms BIGINT,
  resolution TEXT,
  json TEXT NOT NULL
);
CREATE INDEX alerts_by_id ON alerts (alert_id);
CREATE INDEX alerts_by_table ON alerts (table_id, state);
CREATE INDEX alerts_by_severity ON alerts (state, severity, raised_ms, seq);
CREATE INDEX alerts_by_time ON alerts (state, raised_ms, seq);
CREATE INDEX alerts_by_rule ON alerts (state, rule, raised_ms, seq);
CREATE INDEX alerts_by_end ON alerts (state, ends_ms);

CREATE TABLE requests (
  request_id TEXT ${bytewise} NOT NULL,
  table_id BIGINT NOT NULL,
  open BOOLEAN NOT NULL,
  priority DOUBLE PRECISION NOT NULL,
  requested_ms BIGINT NOT NULL,
  resolved_ms BIGINT,
  resolution TEXT,
  json TEXT NOT NULL,
  PRIMARY KEY (table_id, request_id)
);
CREATE INDEX requests_by_priority ON requests (open, priority, table_id, request_id);
CREATE INDEX requests_by_end ON requests (open, resolved_ms, table_id, request_id);

-- role: a job that writes the table, an input of such a job, or a dataset name of the table.
CREATE TABLE lineage (
  table_id BIGINT NOT NULL,
  role TEXT NOT NULL,
  name TEXT ${bytewise} NOT NULL,
  seen_ms BIGINT NOT NULL,
  PRIMARY KEY (table_id, role, name)
) ${clustered};
CREATE INDEX lineage_by_name ON lineage (role, name);

-- Events of which only the newest counts: each reader's heartbeat, and the silences.
CREATE TABLE latest (
  name TEXT PRIMARY KEY,
  json TEXT NOT NULL
);
