-- A migration is never changed once it has been released. A later change is a new file.

create extension if not exists pg_trgm;

create table members (
    id bigint generated always as identity primary key,
    name text not null unique,
    email text unique,
    -- The provider's address and its id for the person, from their first sign-in.
    identity text unique,
    created timestamptz not null default now(),
    revoked timestamptz
);

create table tokens (
    id bigint generated always as identity primary key,
    member bigint not null references members,
    -- The SHA-256 of the token, which is itself kept nowhere.
    hash bytea not null unique,
    kind text not null check (kind in ('member', 'send-only', 'sign-in')),
    label text not null,
    created timestamptz not null default now(),
    expires timestamptz,
    revoked timestamptz
);

create table machines (
    token bigint not null references tokens,
    id text not null,
    takes_answers boolean not null,
    online_until timestamptz not null,
    primary key (token, id)
);

create table sessions (
    id text primary key,
    owner bigint not null references members,
    -- The token that first sent it, and the token and the machine that last did.
    first_token bigint not null references tokens,
    token bigint not null references tokens,
    machine text not null default '',
    machine_name text not null default '',
    share text not null default '',
    repository text not null default '',
    fingerprint text not null default '',
    -- Milliseconds since 1970, by the hub's clock.
    updated bigint not null default 0,
    clock_offset bigint not null default 0,
    -- JSON, from the machine.
    activity text,
    agent text,
    -- It grows whenever the row changes in a way that a list shows.
    revision bigint not null default 0,
    -- The rest can be made again from the transcripts.
    content_revision bigint not null default 0,
    summary text,
    indexed_by text not null default '',
    indexed_at timestamptz,
    index_after timestamptz
);
create index on sessions (owner);
create index on sessions (id) where activity is not null;
create index on sessions (index_after) where index_after is not null;

-- The sessions, shared folders and machines from which nothing more is taken.
create table withdrawn (key text primary key);

-- A session's own transcript has the session's id. A sub-agent's has `SESSION/NAME`.
create table transcripts (
    id text primary key,
    session text not null,
    -- It changes whenever the transcript begins anew.
    generation text not null,
    length bigint not null,
    checksum bigint not null,
    modified bigint not null,
    facts text not null
);
create index on transcripts (session);

create table chunks (
    transcript text not null references transcripts on delete cascade,
    start bigint not null,
    bytes bytea not null,
    primary key (transcript, start)
);

create table side_files (
    session text not null,
    name text not null,
    checksum bigint not null,
    bytes bytea not null,
    primary key (session, name)
);

-- These two are the search index. They can be made again from the transcripts.
create table indexed (
    transcript text primary key,
    session text not null,
    version bigint not null,
    has_text boolean not null,
    summary bytea not null,
    usage bytea not null,
    edit_head bytea not null,
    edits bytea not null
);
create index on indexed (session);

create table passages (
    transcript text not null references indexed on delete cascade,
    number integer not null,
    checksum bigint not null,
    packed bytea not null,
    words text not null,
    primary key (transcript, number)
);
create index on passages using gin (words gin_trgm_ops) with (gin_pending_list_limit = 1024);

create table preferences (member text primary key, json text not null);

-- Each answer, prompt and stop. It is also the log of them.
create table orders (
    id bigint generated always as identity primary key,
    session text not null,
    member bigint not null references members,
    token bigint not null references tokens,
    machine text not null,
    -- JSON. It is removed as soon as the machine has taken it, or can no longer.
    command text,
    -- What it was, with secrets masked.
    description text not null,
    state text not null default 'waiting' check (state in ('waiting', 'taken', 'expired', 'done')),
    outcome text,
    created timestamptz not null default now(),
    expires timestamptz not null
);
create index on orders (token, machine) where state = 'waiting';

create table settings (name text primary key, value text not null);

-- lz4 is several times as fast as the default, but not every server is built with it.
do $$ begin
    alter table chunks alter bytes set compression lz4;
    alter table passages alter packed set compression lz4, alter words set compression lz4;
exception when feature_not_supported then
    raise notice 'this server lacks lz4, so its default compression is used';
end $$;
