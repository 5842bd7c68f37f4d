ALTER TABLE accounts ADD COLUMN is_banned BIGINT NOT NULL DEFAULT 0;

-- A replay that is no longer kept is empty.
CREATE INDEX matches_with_replays ON matches (stored_at_us) WHERE LENGTH(replay) > 0;

-- Written to find out whether the database takes writes.
CREATE TABLE health (checks BIGINT NOT NULL);
INSERT INTO health VALUES (0);
