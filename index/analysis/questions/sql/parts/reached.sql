levels(asked, depth, frontier, seen) AS (  -- breadth first, a row a level, so cycles cost nothing
    SELECT name, 0, ids, '[]' FROM starts
    UNION ALL
    SELECT asked, depth + 1,
        (SELECT json_group_array(target) FROM (
            SELECT e.target FROM json_each(frontier) f CROSS JOIN edges e ON e.source = f.value
            EXCEPT SELECT value FROM json_each(frontier)
            EXCEPT SELECT value FROM json_each(seen))),
        (SELECT json_group_array(value) FROM (
            SELECT value FROM json_each(frontier) UNION ALL SELECT value FROM json_each(seen)))
    FROM levels WHERE frontier != '[]'
),
reached AS MATERIALIZED (SELECT asked, depth, value AS id FROM levels, json_each(frontier))
