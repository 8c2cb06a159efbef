asked AS (  -- the best matches: a whole name before its end, then what has a page first
    SELECT kind, id, name FROM (
        SELECT *, rank() OVER (ORDER BY full != '/' || typed, origin != 'site') AS place
        FROM (
            SELECT *, '/' || replace(replace(replace(name, ' ', ''), '::', '/'), '.', '/') AS full,
                ltrim(replace(replace(replace(:class, ' ', ''), '::', '/'), '.', '/'), '/') AS typed
            FROM (
                SELECT 'classes' AS kind, id, name, origin, iif(anchor IS NULL, refid, NULL) AS refid
                FROM classes WHERE site_id = (SELECT id FROM site)
                UNION ALL
                SELECT 'members', id, qualified_name, 'site', NULL FROM members
                WHERE site_id = (SELECT id FROM site) AND kind IN ('typedef', 'enum')
            )
        )
        WHERE substr(full, -length(typed) - 1) = '/' || typed OR refid = trim(:class)
    ) WHERE place = 1
)
