-- A view is a row of tables, so that it has names, events and alerts as a table does.
ALTER TABLE tables ADD COLUMN is_view BOOLEAN NOT NULL DEFAULT FALSE;

-- For the role 'reads' in lineage, whose name is that of a view's input, in lower case.
CREATE INDEX tables_by_folded_name ON tables (folded_name);

-- A console of an earlier release stored views' events without understanding them.
UPDATE progress SET describe_wanted = TRUE, describe_id = NULL
WHERE EXISTS (SELECT 1 FROM kinds WHERE type LIKE 'view.%');
