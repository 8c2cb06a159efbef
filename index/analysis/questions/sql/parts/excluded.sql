excluded AS (  -- globs with commas between, or as a JSON list; each matches from any directory down
    SELECT '*/' || typed || column1 AS pattern
    FROM (VALUES (''), ('/*')), (  -- a directory takes its contents with it
        SELECT trim(iif(value LIKE './%', substr(value, 3), value), '/ ') AS typed
        FROM json_each(iif(:exclude LIKE '["%', :exclude, replace(json_array(:exclude), ',', '","')))
    ) WHERE typed != ''
)
