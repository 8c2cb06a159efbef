typed AS (  -- as a quoted phrase, nothing in it is syntax
    SELECT lower(text) AS text, '"' || replace(text, '"', '""') || '"' AS phrase,
        replace(lower(text), ' ', '') AS squeezed,
        -- The index needs three characters, has members by their short names, and minds spaces.
        length(text) < 3 OR text GLOB '*[.:<,]*' OR text LIKE 'operator %' AS must_scan
    FROM (SELECT iif(text LIKE '_%()' AND text NOT LIKE '%operator()', substr(text, 1, length(text) - 2), text) AS text
        FROM (SELECT trim(:text) AS text))
),
hits AS (
    SELECT 'classes' AS type, id, iif(origin = 'site', coalesce(kind, 'class'), 'external class') AS kind,
        name, name AS short, brief, file_id, url, iif(origin = 'site', 0, 2) AS weight
    FROM classes WHERE site_id = (SELECT id FROM site) AND origin != 'instance' AND id IN (
        SELECT rowid FROM classes_fts WHERE classes_fts MATCH (SELECT phrase FROM typed)
        UNION SELECT id FROM typed CROSS JOIN classes
        WHERE must_scan AND instr(replace(lower(name), ' ', ''), squeezed))
    UNION ALL
    SELECT 'files', id, 'file', coalesce(path, name), name, brief, id, url, 1
    FROM files WHERE site_id = (SELECT id FROM site) AND id IN (
        SELECT rowid FROM files_fts WHERE files_fts MATCH (SELECT phrase FROM typed)
        UNION SELECT id FROM typed CROSS JOIN files WHERE must_scan AND instr(lower(name), text))
    UNION ALL
    SELECT 'directories', id, 'directory', coalesce(path, name), name, brief, NULL, url, 1
    FROM directories, typed
    WHERE site_id = (SELECT id FROM site) AND instr(lower(coalesce(path, name)), text)
    UNION ALL
    SELECT 'members', id, kind, qualified_name, name, brief, file_id, url, 2 + from_listing / 2.0
    FROM members WHERE +site_id = (SELECT id FROM site) AND id IN (
        SELECT rowid FROM members_fts WHERE members_fts MATCH (SELECT phrase FROM typed)
        UNION SELECT id FROM typed CROSS JOIN members
        WHERE must_scan
            AND instr(lower(iif(length(text) < 3, name, replace(qualified_name, ' ', ''))), squeezed))
),
found AS (  -- the whole name, then part of the name, then the brief; classes before members
    SELECT hits.*, weight + CASE
        WHEN lower(short) = text THEN iif(  -- a constructor only repeats its class's name
            instr(name, short || '::' || short) OR instr(name, short || '<'), 3, 0)
        WHEN lower(name) = text OR lower(substr(name, -length(text) - 2)) = '::' || text THEN 0
        WHEN instr(lower(short), text) THEN 3
        WHEN instr(replace(lower(name), ' ', ''), squeezed) THEN 8 ELSE 12 END AS score
    FROM hits, typed WHERE text != ''
)
