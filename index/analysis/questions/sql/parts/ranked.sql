called AS (  -- the text as a name, without a call's bracket and what follows it
    SELECT '::' || lower(trim(substr(:text, 1, instr(:text || '(', '(') - 1))) AS ending
),
ranked AS (  -- what has the text as it was typed comes first
    SELECT type, id, kind, name, brief, min(score) AS score,
        iif(min(score) = 21, min(closeness), 0) AS closeness, max(snippet) AS snippet
    FROM (
        SELECT type, id, kind, name, brief, score, NULL AS closeness, NULL AS snippet FROM found
        UNION ALL
        SELECT type, id, kind, name, brief,
            iif(substr('::' || lower(name), -length(ending)) = replace(ending, ' ', '::'), 20, 21),
            closeness,
            iif(instr(snippet, char(1)), replace(replace(snippet, char(1), ''), char(2), ''), NULL)
        FROM worded, called
    ) GROUP BY type, id
)
