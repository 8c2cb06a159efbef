asked AS (  -- the best matches: the project's own files first, then a whole path before its end
    SELECT id, name, refid FROM (
        SELECT id, coalesce(path, name) AS name, coalesce(refid, '<' || name || '>') AS refid,
            rank() OVER (ORDER BY origin = 'external', coalesce(path, name) != :file) AS place
        FROM files
        WHERE site_id = (SELECT id FROM site) AND (
            substr('/' || coalesce(path, name), -length(:file) - 1) = '/' || :file
            OR :file = coalesce(refid, '<' || name || '>'))
    ) WHERE place = 1
)
