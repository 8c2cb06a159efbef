-- Everything that is marked as deprecated, with what its authors advise.
-- Needs: deprecations
WITH
$site
SELECT x.kind, x.name, m.args, coalesce(f.path, f.name) AS file, x.description AS deprecated
FROM sections x LEFT JOIN members m ON m.id = x.member_id
LEFT JOIN classes c ON c.id = x.class_id
LEFT JOIN files f ON f.id = coalesce(m.file_id, c.file_id, x.file_id)
WHERE x.section = 'deprecated' AND x.site = (SELECT name FROM sites WHERE id = (SELECT id FROM site))
ORDER BY x.name, m.args
