excluded AS (  -- one glob, or a JSON list of them; each can match from any directory down
    SELECT '*/' || ltrim(value, '/') AS pattern
    FROM json_each(iif(:exclude LIKE '["%', :exclude, json_array(:exclude))) WHERE value != ''
)
