excluded AS (  -- one glob, or a JSON list of them; each matches from any directory down
    SELECT '*/' || typed || column1 AS pattern
    FROM (VALUES (''), ('/*')), (  -- a directory takes its contents with it
        SELECT trim(iif(value LIKE './%', substr(value, 3), value), '/ ') AS typed
        FROM json_each(iif(:exclude LIKE '["%', :exclude, json_array(:exclude)))
    ) WHERE typed != ''
)
