globs(pattern) AS (  -- with commas between, or as a JSON list; each matches from any directory down
    SELECT '*/' || replace(typed, '[!', '[^') || column1
    FROM (VALUES (''), ('/*')), (  -- a directory takes its contents with it
        SELECT trim(iif(value LIKE './%', substr(value, 3), value), '/ ') AS typed
        FROM json_each(iif(:exclude LIKE '["%' AND json_valid(:exclude), :exclude,
            replace(json_array(:exclude), ',', '","')))
    ) WHERE typed != ''
    UNION  -- `**/` is any number of directories, or none
    SELECT substr(pattern, 1, instr(pattern, '/**/')) || column1 || substr(pattern, instr(pattern, '/**/') + 4)
    FROM globs, (VALUES (''), ('*/')) WHERE instr(pattern, '/**/')
),
excluded AS MATERIALIZED (SELECT pattern FROM globs WHERE NOT instr(pattern, '/**/'))
