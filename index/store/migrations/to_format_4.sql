-- From format 3 to 4. What is worked out from other rows is filled afterwards: see store/derived.py.

ALTER TABLE sites ADD COLUMN is_newest INTEGER NOT NULL DEFAULT 0;
ALTER TABLE includes ADD COLUMN line INTEGER;
ALTER TABLE inheritance ADD COLUMN from_listing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE directory_edges ADD COLUMN counted INTEGER;
-- Nullable: directory_includes (source_id, target_id)
-- Nullable: directory_metrics (directory_id)

UPDATE coverage SET status = 'partial',
    reason = 'an earlier release read this site, and missed those that only listings show; crawl again'
WHERE fact IN ('includes', 'inheritance') AND status = 'complete'
    AND site_id IN (SELECT site_id FROM sources);

-- Nothing says whether these follow their address. Up to 0.2.0, which kept no checksum, a rename
-- left no mark. 0.3.0 dropped the query from the address of an archive.
UPDATE sites SET is_snapshot = 1
WHERE source = 'crawl' AND (
    id NOT IN (SELECT site_id FROM _checksums)
    OR address GLOB 'http*://*' AND (url IS NULL OR instr(options, '"base_url"'))
);

-- 0.3.0 stored https for a server on this machine that had answered plain HTTP.
UPDATE sites SET address = 'http' || substr(address, 6)
WHERE url GLOB 'http://*' AND substr(address, 9, instr(substr(address, 9), '/'))
    = substr(url, 8, instr(substr(url, 8), '/'))
    AND (address GLOB 'https://localhost[:/]*' OR address GLOB 'https://127.*'
        OR address GLOB 'https://[[]::1]*');

UPDATE sites SET version = NULL WHERE version NOT GLOB '*[0-9A-Za-z]*' AND version NOT GLOB '*[^ -~]*';

-- Format 1 stored no signatures. `coverage` already says that the specifiers are unknown.
UPDATE members SET signature = trim(ifnull(type, '') || ' ' || name || ifnull(args, ''))
WHERE signature IS NULL;

CREATE VIEW newest_sites AS
SELECT name AS site FROM sites WHERE is_newest;

CREATE VIEW file_list AS
SELECT s.name AS site, coalesce(f.path, f.name) AS file, f.name,
    coalesce(d.path, d.name, iif(f.path NOT LIKE '%/%', '.', NULL)) AS directory, f.brief, f.url
FROM files f JOIN sites s ON s.id = f.site_id
LEFT JOIN directories d ON d.id = f.directory_id
WHERE f.origin = 'site';

DROP VIEW IF EXISTS class_bases;
CREATE VIEW class_bases AS
SELECT s.name AS site, d.name AS class, coalesce(t.name, b.name) AS base, b.name AS base_as_written,
    i.protection, i.is_virtual, i.doubtful, coalesce(a.url, a.path) AS evidence, i.from_listing
FROM inheritance i JOIN sites s ON s.id = i.site_id
JOIN classes d ON d.id = i.derived_id
JOIN classes b ON b.id = i.base_id
LEFT JOIN classes t ON t.id = b.template_id
JOIN artifacts a ON a.id = i.artifact_id
WHERE d.origin != 'instance';

CREATE VIEW _base_edges AS
SELECT c.site_id, c.id AS class_id, coalesce(x.target_id, i.base_id) AS base_id
FROM classes c JOIN inheritance i ON i.derived_id = iif(
    EXISTS (SELECT 1 FROM inheritance WHERE derived_id = c.id), c.id, c.template_id)
LEFT JOIN _bridges x ON x.class_id = i.base_id
WHERE NOT EXISTS (SELECT 1 FROM _bridges WHERE class_id = c.id);

CREATE VIEW class_ancestors AS
SELECT s.name AS site, c.name AS class, a.name AS ancestor, found.value AS depth
FROM classes c JOIN sites s ON s.id = c.site_id
CROSS JOIN json_each((
    WITH RECURSIVE above(id) AS (
        SELECT c.id UNION SELECT base_id FROM above JOIN _base_edges ON class_id = above.id),
    steps(id, depth, most) AS (  -- no shortest way is longer than `most`, so a cycle ends
        SELECT c.id, 0, count(*) - 1 FROM above
        UNION SELECT base_id, depth + 1, most FROM steps JOIN _base_edges ON class_id = steps.id
        WHERE depth < most)
    SELECT json_group_object(cast(id AS TEXT), depth) FROM (
        SELECT coalesce(b.template_id, b.id) AS id, min(depth) AS depth
        FROM steps JOIN classes b USING (id) GROUP BY 1)
)) found
CROSS JOIN classes a ON a.id = found.key
WHERE c.origin != 'instance' AND a.name != c.name AND c.id IN (SELECT derived_id FROM inheritance);

DROP VIEW IF EXISTS member_list;
CREATE VIEW member_list AS
SELECT s.name AS site, coalesce(c.name, n.name, f.path, f.name) AS owner, m.name, m.kind,
    m.protection, m.is_static, m.virtualness, m.type, m.args, coalesce(f.path, f.name) AS file,
    m.brief, m.url,
    CASE WHEN c.id THEN 'class' WHEN n.id THEN 'namespace' ELSE 'file' END AS owner_kind
FROM members m JOIN sites s ON s.id = m.site_id
LEFT JOIN classes c ON c.id = m.class_id
LEFT JOIN namespaces n ON n.id = m.namespace_id
LEFT JOIN files f ON f.id = m.file_id;

CREATE VIEW transitive_includes AS
SELECT s.name AS site, coalesce(f.path, f.name) AS file, coalesce(g.path, g.name) AS included
FROM files f JOIN sites s ON s.id = f.site_id
CROSS JOIN json_each((
    WITH RECURSIVE reached(id) AS (
        SELECT f.id
        UNION SELECT coalesce(x.target_id, i.included_id)
        FROM reached JOIN includes i ON i.file_id = reached.id
        LEFT JOIN _bridges x ON x.file_id = i.included_id)
    SELECT json_group_array(id) FROM reached
)) found
CROSS JOIN files g ON g.id = found.value
WHERE g.id != f.id;

CREATE VIEW _top_files AS
SELECT f.site_id, f.id FROM files f
WHERE f.directory_id IS NULL AND f.origin != 'external' AND f.path NOT LIKE '%/%'
    AND EXISTS (SELECT 1 FROM directories WHERE site_id = f.site_id);

DROP VIEW IF EXISTS directory_dependencies;
CREATE VIEW directory_dependencies AS
SELECT s.name AS site, coalesce(a.path, a.name, '.') AS source,
    coalesce(b.path, b.name, '.') AS target, sum(e.count) AS count
FROM directory_includes e JOIN sites s ON s.id = e.site_id
LEFT JOIN directories a ON a.id = e.source_id
LEFT JOIN directories b ON b.id = e.target_id
WHERE coalesce(a.path, a.id) IS NOT coalesce(b.path, b.id)
GROUP BY s.name, coalesce(a.path, a.id), coalesce(b.path, b.id);

DROP VIEW IF EXISTS published_directory_counts;
CREATE VIEW published_directory_counts AS
SELECT s.name AS site, coalesce(a.path, a.name) AS source, coalesce(b.path, b.name) AS target,
    e.count, coalesce(x.url, x.path) AS evidence, e.counted
FROM directory_edges e JOIN sites s ON s.id = e.site_id
JOIN directories a ON a.id = e.source_id
JOIN directories b ON b.id = e.target_id
JOIN artifacts x ON x.id = e.artifact_id;
