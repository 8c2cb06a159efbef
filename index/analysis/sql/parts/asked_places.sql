places AS (
    SELECT 'file' AS kind, id, coalesce(path, name) AS name, origin = 'external' AS is_external
    FROM files WHERE site_id = (SELECT id FROM site)
    UNION ALL
    SELECT 'directory', id, coalesce(path, name) || '/', 0
    FROM directories WHERE site_id = (SELECT id FROM site)
),
asked AS (  -- the best matches for each end, file or directory
    SELECT role, kind, id, name, name AS refid FROM (
        SELECT role, places.*,
            rank() OVER (PARTITION BY role ORDER BY is_external, name NOT IN (typed, typed || '/')) AS place
        FROM (SELECT 'source' AS role, :source AS typed UNION ALL SELECT 'target', :target), places
        WHERE substr('/' || name, -length(typed) - 1) = '/' || typed
            OR substr('/' || name, -length(typed) - 2) = '/' || typed || '/'
    ) WHERE place = 1
)
