asked AS (  -- the best matches: a whole name before its end, then classes with a page first
    SELECT id, name, refid FROM (
        SELECT id, name, refid, rank() OVER (ORDER BY full != '/' || typed, origin != 'site') AS place
        FROM (
            SELECT *, '/' || replace(replace(replace(name, ' ', ''), '::', '/'), '.', '/') AS full,
                ltrim(replace(replace(replace(:class, ' ', ''), '::', '/'), '.', '/'), '/') AS typed
            FROM classes WHERE site_id = (SELECT id FROM site)
        )
        WHERE substr(full, -length(typed) - 1) = '/' || typed OR (refid = trim(:class) AND anchor IS NULL)
    ) WHERE place = 1
)
