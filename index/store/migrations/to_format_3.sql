-- From format 2 to 3.

ALTER TABLE sites ADD COLUMN address TEXT;
ALTER TABLE sites ADD COLUMN options TEXT;
ALTER TABLE sites ADD COLUMN is_snapshot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN from_listing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE classes ADD COLUMN requires TEXT;
ALTER TABLE group_items ADD COLUMN concept_id INTEGER REFERENCES concepts(id);

CREATE TABLE _checksums (
    site_id INTEGER PRIMARY KEY REFERENCES sites(id),
    checksum TEXT NOT NULL
);

CREATE TABLE images (  -- the pictures that authors put in their text, up to 2 MB each
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    path TEXT NOT NULL,  -- from the site's root, as in a description
    content BLOB NOT NULL,
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

CREATE TABLE sources (  -- each header, as its listing shows it
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    file_id INTEGER NOT NULL REFERENCES files(id),
    text TEXT NOT NULL,  -- every line is at its own number; one that Doxygen left out is blank
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX sources_file ON sources(file_id);

CREATE TABLE _source_lines (  -- where a listing declares a class or a member
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    source_id INTEGER NOT NULL REFERENCES sources(id),
    class_id INTEGER REFERENCES classes(id),
    member_id INTEGER REFERENCES members(id),
    line INTEGER NOT NULL
);
CREATE INDEX _source_lines_site ON _source_lines(site_id);
CREATE INDEX _source_lines_class ON _source_lines(class_id) WHERE class_id IS NOT NULL;
CREATE INDEX _source_lines_member ON _source_lines(member_id) WHERE member_id IS NOT NULL;

DROP VIEW IF EXISTS group_contents;
CREATE VIEW group_contents AS
SELECT s.name AS site, g.name AS group_name,
    CASE WHEN c.id THEN 'class' WHEN m.id THEN m.kind WHEN f.id THEN 'file'
        WHEN n.id THEN 'namespace' WHEN d.id THEN 'directory' WHEN k.id THEN 'concept'
        ELSE 'group' END AS kind,
    coalesce(c.name, m.qualified_name, f.path, f.name, n.name, d.path, d.name, k.name, sub.name)
        AS name
FROM group_items i JOIN sites s ON s.id = i.site_id
JOIN groups g ON g.id = i.group_id
LEFT JOIN classes c ON c.id = i.class_id
LEFT JOIN members m ON m.id = i.member_id
LEFT JOIN files f ON f.id = i.file_id
LEFT JOIN namespaces n ON n.id = i.namespace_id
LEFT JOIN directories d ON d.id = i.directory_id
LEFT JOIN concepts k ON k.id = i.concept_id
LEFT JOIN groups sub ON sub.id = i.subgroup_id;

-- Earlier releases did not record options, but the rows show the two that store something.
UPDATE sites SET
    address = coalesce(location, iif(name GLOB '/*' OR name GLOB '?:[/\]*', name, url)),
    options = json_patch('{}', json_object(
        'calls', json(iif(EXISTS (
            SELECT 1 FROM artifacts
            WHERE site_id = sites.id AND kind IN ('call graph', 'caller graph')
        ), 'true', 'null')),
        'base_url', iif(location IS NOT NULL OR name GLOB '/*' OR name GLOB '?:[/\]*', url, NULL)
    ))
WHERE source = 'crawl';

UPDATE sites SET complete = 0 WHERE id IN (SELECT site_id FROM problems WHERE kind = 'stale copy');

INSERT INTO coverage (site_id, fact, status, reason, key)
SELECT id, column1, 'unknown', 'an earlier release read this site; crawl again', column1
FROM (VALUES ('images'), ('sources'), ('members from listings'), ('typedef uses'))
CROSS JOIN sites;

DELETE FROM _receipts;  -- they have another form now, and only ever spared a crawl some work

-- The kind `definition` is gone: such a method belongs to the class whose page shows it.
UPDATE members SET kind = 'function', class_id = (
    SELECT id FROM classes WHERE site_id = members.site_id AND key = members.page
) WHERE kind = 'definition';
UPDATE _subjects SET kind = 'function' WHERE kind = 'definition';


-- A site that does not have its address for a name may be one that its user meant to keep.
UPDATE sites SET is_snapshot = source = 'crawl' AND NOT instr(ifnull(address, ''), '://' || name)
    AND name IS NOT address;


-- Nullable: type_uses (class_id)
ALTER TABLE type_uses ADD COLUMN type_id INTEGER REFERENCES members(id);
CREATE INDEX type_uses_type ON type_uses(type_id) WHERE type_id IS NOT NULL;

-- Nullable: file_metrics (includes, pulls_in)
UPDATE file_metrics SET includes = NULL, pulls_in = NULL
WHERE includes = 0 AND file_id IN (SELECT id FROM files WHERE origin != 'site');

-- Nullable: directory_metrics (fan_in, fan_out, layer)
UPDATE directory_metrics SET fan_out = NULL, layer = NULL, instability = NULL, fan_in = iif(
    EXISTS (SELECT 1 FROM files f JOIN file_metrics m ON m.file_id = f.id
        WHERE f.directory_id = directory_metrics.directory_id), fan_in, NULL)
WHERE directory_id IN (
    SELECT directory_id FROM files f LEFT JOIN file_metrics m ON m.file_id = f.id
    GROUP BY 1 HAVING count(m.includes) = 0
);

CREATE TABLE _member_bridges (
    site_id INTEGER NOT NULL,
    member_id INTEGER NOT NULL,
    role TEXT NOT NULL,
    target_table TEXT NOT NULL,
    target_id INTEGER NOT NULL
);
CREATE INDEX _member_bridges_member ON _member_bridges(member_id);
CREATE INDEX _member_bridges_target ON _member_bridges(target_id);

-- Descriptions move to a table of their own, and three private tables lose their keys.

CREATE TABLE _texts (  -- each description once, however many things have it
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    brief TEXT,
    words TEXT,  -- the rest of the description, as plain text
    tree BLOB    -- all of it as JSON, compressed if it is long: see index/domain/description.py
);
CREATE INDEX _texts_site ON _texts(site_id);

CREATE TABLE _subject_rows (  -- one for each thing that can have a description; one id is set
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
    name TEXT,                 -- NULL for a member, whose own row has it
    name_words TEXT NOT NULL,  -- the words in a name such as GetNumberOfCells
    text_id INTEGER REFERENCES _texts(id)
);
CREATE INDEX _subject_rows_site ON _subject_rows(site_id);
CREATE INDEX _subject_rows_text ON _subject_rows(text_id) WHERE text_id IS NOT NULL;
CREATE INDEX _subject_rows_class ON _subject_rows(class_id) WHERE class_id IS NOT NULL;
CREATE INDEX _subject_rows_member ON _subject_rows(member_id) WHERE member_id IS NOT NULL;
CREATE INDEX _subject_rows_file ON _subject_rows(file_id) WHERE file_id IS NOT NULL;
CREATE INDEX _subject_rows_namespace ON _subject_rows(namespace_id) WHERE namespace_id IS NOT NULL;
CREATE INDEX _subject_rows_group ON _subject_rows(group_id) WHERE group_id IS NOT NULL;
CREATE INDEX _subject_rows_guide ON _subject_rows(guide_id) WHERE guide_id IS NOT NULL;
CREATE INDEX _subject_rows_concept ON _subject_rows(concept_id) WHERE concept_id IS NOT NULL;
CREATE INDEX _subject_rows_module ON _subject_rows(module_id) WHERE module_id IS NOT NULL;

INSERT INTO _texts SELECT id, site_id, brief, words, tree FROM _subjects
WHERE coalesce(brief, words, tree) IS NOT NULL;
INSERT INTO _subject_rows
SELECT id, site_id, class_id, member_id, file_id, namespace_id, group_id, guide_id, concept_id,
    module_id, kind, iif(member_id, NULL, name), name_words,
    iif(coalesce(brief, words, tree) IS NULL, NULL, id)
FROM _subjects;

CREATE TEMP TABLE _old_sections AS SELECT * FROM _sections;
CREATE TEMP TABLE _old_links AS SELECT * FROM _links;
DROP INDEX IF EXISTS _sections_subject;
DROP INDEX IF EXISTS _links_subject;
DROP INDEX IF EXISTS _links_target;
DROP TABLE IF EXISTS _sections;
DROP TABLE IF EXISTS _links;
DROP TABLE IF EXISTS _subjects;

CREATE VIEW _subjects AS  -- what _subjects_fts indexes, which needs the column `rowid`
SELECT s.id AS rowid, s.id, s.site_id, s.class_id, s.member_id, s.file_id, s.namespace_id,
    s.group_id, s.guide_id, s.concept_id, s.module_id, s.kind,
    coalesce(s.name, (SELECT qualified_name FROM members WHERE id = s.member_id)) AS name,
    s.name_words,
    (SELECT brief FROM _texts WHERE id = s.text_id) AS brief,
    (SELECT words FROM _texts WHERE id = s.text_id) AS words,
    (SELECT tree FROM _texts WHERE id = s.text_id) AS tree
FROM _subject_rows s;  -- with a join here, a LEFT JOIN to this view would copy all of it

CREATE TABLE _sections (  -- behind the view `sections`
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    subject_id INTEGER NOT NULL REFERENCES _subject_rows(id),
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT,
    description TEXT NOT NULL
);
CREATE INDEX _sections_site ON _sections(site_id);
CREATE INDEX _sections_subject ON _sections(subject_id);

CREATE TABLE _links (  -- behind the view `links`
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    subject_id INTEGER NOT NULL REFERENCES _subject_rows(id),
    position INTEGER NOT NULL,
    place TEXT NOT NULL,
    text TEXT NOT NULL,
    address TEXT NOT NULL,
    target_id INTEGER REFERENCES _subject_rows(id)
);
CREATE INDEX _links_site ON _links(site_id);
CREATE INDEX _links_subject ON _links(subject_id);
CREATE INDEX _links_target ON _links(target_id);

INSERT INTO _sections
SELECT id, site_id, subject_id, row_number() OVER (PARTITION BY subject_id ORDER BY id),
    kind, name, description
FROM temp._old_sections;
INSERT INTO _links
SELECT id, site_id, subject_id, row_number() OVER (PARTITION BY subject_id ORDER BY id),
    place, text, address, target_id
FROM temp._old_links;
DROP TABLE temp._old_sections;
DROP TABLE temp._old_links;
