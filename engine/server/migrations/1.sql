-- Times are seconds since 1970. A key is a name with its case and its look-alike letters folded.

CREATE TABLE accounts (
    name_key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

CREATE TABLE logins (
    token_hash TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts (name_key),
    expires_at BIGINT NOT NULL
);
CREATE INDEX logins_by_account ON logins (account, expires_at);

-- `record` is a MatchRecord as JSON. `stored_at_us` orders matches within a second.
CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    stored_at_us BIGINT NOT NULL,
    record TEXT NOT NULL,
    replay BLOB NOT NULL
);

CREATE TABLE participants (
    account TEXT NOT NULL REFERENCES accounts (name_key),
    match_id TEXT NOT NULL REFERENCES matches (id),
    PRIMARY KEY (account, match_id)
);

CREATE TABLE standings (
    game TEXT NOT NULL,
    account TEXT NOT NULL REFERENCES accounts (name_key),
    rating BIGINT NOT NULL,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    PRIMARY KEY (game, account)
);
CREATE INDEX standings_by_rating ON standings (game, rating);

-- The open rooms of all servers. `listing` is a Listing as JSON, and `waits_for` says which quick
-- matches a room would take.
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    name_key TEXT UNIQUE,
    server TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    waits_for TEXT,
    listing TEXT NOT NULL
);
