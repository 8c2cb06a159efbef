called AS (  -- the text as a name, without a call's bracket and what follows it
    SELECT '::' || lower(trim(substr(:text, 1, instr(:text || '(', '(') - 1))) AS ending
),
ranked AS (  -- what has the text as it was typed comes first
    SELECT type, id, kind, name, brief, min(score) AS score, min(closeness) AS closeness,
        max(snippet) AS snippet
    FROM (
        SELECT type, id, kind, name, brief, score, NULL AS closeness, NULL AS snippet FROM found
        UNION ALL
        SELECT type, id, kind, name, brief,
            iif(substr('::' || lower(name), -length(ending)) = replace(ending, ' ', '::'), 20, 21),
            closeness,
            iif(instr(snippet, char(1)), replace(replace(snippet, char(1), ''), char(2), ''), NULL)
        FROM worded, called
    ) GROUP BY type, id
),
placed AS MATERIALIZED (
    SELECT *, row_number() OVER (
        ORDER BY score, iif(score = 21, closeness, 0), length(name), name, id) AS place
    FROM ranked
),
results AS NOT MATERIALIZED (
    SELECT r.*,
        CASE type WHEN 'files' THEN id
            WHEN 'members' THEN (SELECT file_id FROM members WHERE id = r.id)
            WHEN 'classes' THEN (SELECT file_id FROM classes WHERE id = r.id) END AS file_id,
        (SELECT signature FROM signed WHERE type = r.type AND id = r.id) AS signature
    FROM placed r
)
