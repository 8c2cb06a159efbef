matching AS (
    SELECT id, qualified_name AS name, full = '/' || typed AS is_whole FROM (
        SELECT *, '/' || replace(replace(replace(qualified_name, ' ', ''), '::', '/'), '.', '/') AS full
        FROM members, (
            SELECT iif(text LIKE '%()' AND text NOT LIKE '%operator()', substr(text, 1, length(text) - 2), text) AS typed
            FROM (SELECT ltrim(replace(replace(replace(:method, ' ', ''), '::', '/'), '.', '/'), '/') AS text))
        WHERE site_id = (SELECT id FROM site) AND class_id IS NOT NULL
            AND kind IN ('function', 'slot', 'signal', 'property') AND instr(typed, replace(name, ' ', ''))
    ) WHERE substr(full, -length(typed) - 1) = '/' || typed
),
methods AS (  -- the best matches: a whole name, then those that override no other match
    SELECT id, name FROM matching WHERE name IN (SELECT name FROM (
        SELECT name, rank() OVER (ORDER BY NOT is_whole, EXISTS (
            SELECT 1 FROM overrides WHERE member_id = m.id AND overridden_id IN (SELECT id FROM matching)
        )) AS place FROM matching m
    ) WHERE place = 1)
)
