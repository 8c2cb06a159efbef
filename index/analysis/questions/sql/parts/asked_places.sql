typed AS (  -- as pasted from a shell, from Windows or from an #include line
    SELECT role, iif(text LIKE './%', substr(text, 3), text) AS text
    FROM (
        SELECT column1 AS role, replace(trim(column2, char(9, 10, 13, 32, 34) || '<>'), char(92), '/') AS text
        FROM (VALUES ('source', :source), ('target', :target))
    )
),
places AS (
    SELECT 'files' AS kind, id, refid, coalesce(path, name) AS name, origin = 'external' AS is_external
    FROM files WHERE site_id = (SELECT id FROM site)
    UNION ALL
    SELECT 'directories', id, refid, coalesce(path, name) || '/', 0
    FROM directories WHERE site_id = (SELECT id FROM site)
    UNION ALL
    SELECT 'directories', 0, NULL, './', 0  -- the top level
),
asked AS (  -- the best matches for each end, file or directory
    SELECT role, kind, id, name, coalesce(refid, name) AS refid FROM (
        SELECT role, places.*,
            rank() OVER (PARTITION BY role ORDER BY is_external, name NOT IN (text, text || '/')) AS place
        FROM typed, places
        WHERE substr('/' || name, -length(text) - 1) = '/' || text
            OR substr('/' || name, -length(text) - 2) = '/' || text || '/' OR refid = text
    ) WHERE place = 1
)
