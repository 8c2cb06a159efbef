-- The file that declares a class, function, macro or other member.
-- Needs: classes, members
WITH
$site,
things AS (
    SELECT 0 AS place, kind, name, NULL AS args, file_id, url FROM classes
    WHERE site_id = (SELECT id FROM site) AND origin = 'site'
    UNION ALL
    SELECT 1 + (class_id IS NOT NULL), kind, qualified_name, args, file_id, url FROM members
    WHERE +site_id = (SELECT id FROM site) AND instr(replace(:name, ' ', ''), replace(name, ' ', ''))
)
SELECT t.name, t.kind, coalesce(f.path, f.name) AS file, t.args, t.url
FROM things t LEFT JOIN files f ON f.id = t.file_id
WHERE substr('/' || replace(replace(replace(t.name, ' ', ''), '::', '/'), '.', '/'),
        -length(replace(replace(:name, ' ', ''), '::', '/')) - 1)
    = '/' || replace(replace(replace(:name, ' ', ''), '::', '/'), '.', '/')
ORDER BY place, t.name, t.args
