-- The files that declare a class, function, macro or other member.
-- Needs: classes, members
WITH
$site,
typed AS (  -- without spaces, a leading `::` or a call's brackets, and with one separator
    SELECT text, '/' || ltrim(replace(replace(text, '::', '/'), '.', '/'), '/') AS ending FROM (
        SELECT iif(text LIKE '%()' AND text NOT LIKE '%operator()', substr(text, 1, length(text) - 2), text) AS text
        FROM (SELECT replace(:name, ' ', '') AS text))
),
$headers,
things AS (
    SELECT 0 AS place, kind, name, iif(anchor IS NULL, refid, NULL) AS refid, NULL AS args, file_id, url
    FROM classes WHERE site_id = (SELECT id FROM site) AND origin = 'site'
    UNION ALL
    SELECT 1 + (class_id IS NOT NULL), kind, qualified_name, NULL, args,
        coalesce(h.file_id, m.file_id), url
    FROM members m LEFT JOIN headers h ON h.member_id = m.id
    WHERE +site_id = (SELECT id FROM site) AND instr((SELECT text FROM typed), replace(name, ' ', ''))
)
SELECT t.name, t.kind, coalesce(f.path, f.name) AS file, t.args, t.url
FROM typed CROSS JOIN things t LEFT JOIN files f ON f.id = t.file_id
WHERE t.refid = text OR ending
    = substr('/' || replace(replace(replace(t.name, ' ', ''), '::', '/'), '.', '/'), -length(ending))
ORDER BY place, t.name, t.args, file
