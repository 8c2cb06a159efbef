typed AS (  -- as pasted from a shell, from Windows or from an #include line
    SELECT iif(text LIKE './%', substr(text, 3), text) AS text
    FROM (SELECT replace(trim(:file, char(9, 10, 13, 32, 34)), char(92), '/') AS text)
),
asked AS (  -- the best matches: a refid, the project's own files, then a whole path before its end
    SELECT id, name, refid FROM (
        SELECT *, rank() OVER (ORDER BY refid != text, origin = 'external', name != bare) AS place
        FROM (
            SELECT id, origin, text, trim(text, '<>') AS bare, coalesce(path, name) AS name,
                coalesce(refid, '<' || name || '>') AS refid
            FROM files, typed WHERE site_id = (SELECT id FROM site)
        )
        WHERE substr('/' || name, -length(bare) - 1) = '/' || bare OR refid = text
    ) WHERE place = 1
)
