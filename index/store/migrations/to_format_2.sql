-- From format 1 to 2. This step is released, so it never changes.

ALTER TABLE sites ADD COLUMN location TEXT;
ALTER TABLE files ADD COLUMN description TEXT;
ALTER TABLE files ADD COLUMN external_url TEXT;
ALTER TABLE inheritance ADD COLUMN position INTEGER;
ALTER TABLE namespaces ADD COLUMN description TEXT;
ALTER TABLE namespaces ADD COLUMN deprecated TEXT;
ALTER TABLE groups ADD COLUMN description TEXT;
ALTER TABLE groups ADD COLUMN deprecated TEXT;
ALTER TABLE classes ADD COLUMN description TEXT;
ALTER TABLE classes ADD COLUMN deprecated TEXT;
ALTER TABLE classes ADD COLUMN template_parameters TEXT;
ALTER TABLE classes ADD COLUMN specifiers TEXT;
ALTER TABLE classes ADD COLUMN signature TEXT;
ALTER TABLE classes ADD COLUMN line INTEGER;
ALTER TABLE classes ADD COLUMN include TEXT;
ALTER TABLE classes ADD COLUMN module_id INTEGER REFERENCES modules(id);
ALTER TABLE classes ADD COLUMN original_id INTEGER REFERENCES classes(id);
ALTER TABLE classes ADD COLUMN external_url TEXT;
ALTER TABLE members ADD COLUMN description TEXT;
ALTER TABLE members ADD COLUMN returns TEXT;
ALTER TABLE members ADD COLUMN deprecated TEXT;
ALTER TABLE members ADD COLUMN value TEXT;
ALTER TABLE members ADD COLUMN template_parameters TEXT;
ALTER TABLE members ADD COLUMN requires TEXT;
ALTER TABLE members ADD COLUMN specifiers TEXT;
ALTER TABLE members ADD COLUMN signature TEXT;
ALTER TABLE members ADD COLUMN line INTEGER;
ALTER TABLE members ADD COLUMN definition_file_id INTEGER REFERENCES files(id);
ALTER TABLE members ADD COLUMN position INTEGER;
ALTER TABLE members ADD COLUMN enum_id INTEGER REFERENCES members(id);
ALTER TABLE members ADD COLUMN module_id INTEGER REFERENCES modules(id);
ALTER TABLE members ADD COLUMN original_id INTEGER REFERENCES members(id);
CREATE INDEX classes_module ON classes(module_id) WHERE module_id IS NOT NULL;
CREATE INDEX classes_original ON classes(original_id) WHERE original_id IS NOT NULL;
CREATE INDEX members_definition_file ON members(definition_file_id) WHERE definition_file_id IS NOT NULL;
CREATE INDEX members_enum ON members(enum_id) WHERE enum_id IS NOT NULL;
CREATE INDEX members_module ON members(module_id) WHERE module_id IS NOT NULL;
CREATE INDEX members_original ON members(original_id) WHERE original_id IS NOT NULL;

CREATE TABLE guides (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    parent_id INTEGER REFERENCES guides(id),
    position INTEGER NOT NULL,
    brief TEXT,
    description TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX guides_parent ON guides(parent_id);

CREATE TABLE concepts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    name TEXT NOT NULL,
    namespace_id INTEGER REFERENCES namespaces(id),
    file_id INTEGER REFERENCES files(id),
    template_parameters TEXT,
    value TEXT,
    signature TEXT,
    line INTEGER,
    brief TEXT,
    description TEXT,
    deprecated TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX concepts_namespace ON concepts(namespace_id);
CREATE INDEX concepts_file ON concepts(file_id);

CREATE TABLE modules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    name TEXT NOT NULL,
    brief TEXT,
    description TEXT,
    deprecated TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

CREATE TABLE parameters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    position INTEGER NOT NULL,
    name TEXT,
    type TEXT,
    default_value TEXT,
    direction TEXT,
    description TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX parameters_member ON parameters(member_id);

CREATE TABLE member_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    file_id INTEGER NOT NULL REFERENCES files(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX member_files_member ON member_files(member_id);
CREATE INDEX member_files_file ON member_files(file_id);

CREATE TABLE overrides (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    overridden_id INTEGER NOT NULL REFERENCES members(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX overrides_member ON overrides(member_id);
CREATE INDEX overrides_overridden ON overrides(overridden_id);

CREATE TABLE member_references (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    referenced_id INTEGER NOT NULL REFERENCES members(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX member_references_member ON member_references(member_id);
CREATE INDEX member_references_referenced ON member_references(referenced_id);

CREATE TABLE type_uses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    class_id INTEGER NOT NULL REFERENCES classes(id),
    role TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX type_uses_member ON type_uses(member_id);
CREATE INDEX type_uses_class ON type_uses(class_id);

CREATE TABLE _subjects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    class_id INTEGER REFERENCES classes(id),
    member_id INTEGER REFERENCES members(id),
    file_id INTEGER REFERENCES files(id),
    namespace_id INTEGER REFERENCES namespaces(id),
    group_id INTEGER REFERENCES groups(id),
    guide_id INTEGER REFERENCES guides(id),
    concept_id INTEGER REFERENCES concepts(id),
    module_id INTEGER REFERENCES modules(id),
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    name_words TEXT NOT NULL,
    brief TEXT,
    words TEXT,
    tree TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX _subjects_class ON _subjects(class_id) WHERE class_id IS NOT NULL;
CREATE INDEX _subjects_member ON _subjects(member_id) WHERE member_id IS NOT NULL;
CREATE INDEX _subjects_file ON _subjects(file_id) WHERE file_id IS NOT NULL;
CREATE INDEX _subjects_namespace ON _subjects(namespace_id) WHERE namespace_id IS NOT NULL;
CREATE INDEX _subjects_group ON _subjects(group_id) WHERE group_id IS NOT NULL;
CREATE INDEX _subjects_guide ON _subjects(guide_id) WHERE guide_id IS NOT NULL;
CREATE INDEX _subjects_concept ON _subjects(concept_id) WHERE concept_id IS NOT NULL;
CREATE INDEX _subjects_module ON _subjects(module_id) WHERE module_id IS NOT NULL;

CREATE TABLE _sections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    subject_id INTEGER NOT NULL REFERENCES _subjects(id),
    kind TEXT NOT NULL,
    name TEXT,
    description TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX _sections_subject ON _sections(subject_id);

CREATE TABLE _links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    subject_id INTEGER NOT NULL REFERENCES _subjects(id),
    place TEXT NOT NULL,
    text TEXT NOT NULL,
    address TEXT NOT NULL,
    target_id INTEGER REFERENCES _subjects(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX _links_subject ON _links(subject_id);
CREATE INDEX _links_target ON _links(target_id);

CREATE TABLE _headings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    title TEXT NOT NULL,
    description TEXT,
    tree TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX _headings_member ON _headings(member_id);

CREATE TABLE _receipts (
    site_id INTEGER PRIMARY KEY REFERENCES sites(id),
    receipt BLOB NOT NULL
);

CREATE TABLE _bridges (
    site_id INTEGER NOT NULL,
    class_id INTEGER UNIQUE,
    file_id INTEGER UNIQUE,
    target_site_id INTEGER NOT NULL,
    target_id INTEGER NOT NULL
);

CREATE TABLE _format (number INTEGER NOT NULL);

CREATE VIRTUAL TABLE _subjects_fts USING fts5(
    name, name_words, brief, words, tokenize='porter unicode61', content="_subjects");

INSERT INTO _subjects_fts(_subjects_fts, rank)
VALUES ('rank', 'bm25(8, 3, 4, 1)'), ('automerge', 0), ('crisismerge', 200);

CREATE VIEW declarations AS
SELECT s.name AS site, m.qualified_name AS name, m.kind, m.protection, m.signature,
    coalesce(f.path, f.name) AS file, m.position, m.deprecated, m.id AS member_id, m.url
FROM members m JOIN sites s ON s.id = m.site_id
LEFT JOIN files f ON f.id = m.file_id;

CREATE VIEW sections AS
SELECT s.name AS site, t.name, t.kind, x.kind AS section, x.name AS item, x.description,
    t.class_id, t.member_id, t.file_id, t.namespace_id, t.group_id, t.guide_id, t.concept_id,
    t.module_id
FROM _sections x JOIN sites s ON s.id = x.site_id
JOIN _subjects t ON t.id = x.subject_id;

CREATE VIEW links AS
SELECT s.name AS site, a.name, a.kind, l.place, l.text, l.address,
    b.name AS target, b.kind AS target_kind,
    a.class_id, a.member_id, a.file_id, a.namespace_id, a.group_id, a.guide_id, a.concept_id,
    a.module_id,
    b.class_id AS target_class_id, b.member_id AS target_member_id, b.file_id AS target_file_id,
    b.namespace_id AS target_namespace_id, b.group_id AS target_group_id, b.guide_id AS
    target_guide_id, b.concept_id AS target_concept_id, b.module_id AS target_module_id
FROM _links l JOIN sites s ON s.id = l.site_id
JOIN _subjects a ON a.id = l.subject_id
LEFT JOIN _subjects b ON b.id = l.target_id;

CREATE VIEW cross_site_links AS
SELECT s.name AS site, coalesce(c.name, f.name) AS name, t.name AS target_site,
    b.class_id, iif(b.class_id, b.target_id, NULL) AS target_class_id,
    b.file_id, iif(b.file_id, b.target_id, NULL) AS target_file_id
FROM _bridges b JOIN sites s ON s.id = b.site_id JOIN sites t ON t.id = b.target_site_id
LEFT JOIN classes c ON c.id = b.class_id
LEFT JOIN files f ON f.id = b.file_id;

CREATE VIEW headings AS
SELECT s.name AS site, m.qualified_name AS name, h.title, h.description, h.member_id
FROM _headings h JOIN sites s ON s.id = h.site_id JOIN members m ON m.id = h.member_id;

INSERT INTO coverage (site_id, fact, status, reason, key)
SELECT id, column1, 'unknown', 'an earlier release read this site; crawl again', column1
FROM (VALUES
    ('descriptions'), ('undocumented members'), ('deprecations'), ('parameters'), ('values'),
    ('specifiers'), ('lines'), ('order'), ('overrides'), ('references'), ('type uses'),
    ('guides'), ('concepts'), ('modules')
) CROSS JOIN sites;
