typed AS (  -- without spaces, a leading `::` or a call's brackets, and with one separator
    SELECT text, '/' || ltrim(replace(replace(text, '::', '/'), '.', '/'), '/') AS ending FROM (
        SELECT iif(text LIKE '%()' AND text NOT LIKE '%operator()', substr(text, 1, length(text) - 2), text) AS text
        FROM (SELECT replace(:name, ' ', '') AS text))
),
asked AS (
    SELECT kind, id FROM typed CROSS JOIN (
        SELECT 'classes' AS kind, id, name, iif(anchor IS NULL, refid, NULL) AS refid
        FROM classes WHERE site_id = (SELECT id FROM site) AND origin = 'site'
        UNION ALL
        SELECT 'members', id, qualified_name, NULL FROM members
        WHERE +site_id = (SELECT id FROM site) AND instr((SELECT text FROM typed), replace(name, ' ', ''))
    ) WHERE refid = text OR ending
        = substr('/' || replace(replace(replace(name, ' ', ''), '::', '/'), '.', '/'), -length(ending))
)
