-- Each group of files, and of directories, that include one another, with one loop through it.
-- Needs: includes
WITH
$site,
$excluded,
named AS (
    SELECT cycle_id, coalesce(f.path, f.name, d.path, d.name, '.') AS name, iif(f.id, '', '/') AS slash
    FROM cycle_members m
    LEFT JOIN files f ON f.id = m.file_id
    LEFT JOIN directories d ON d.id = m.directory_id
    WHERE m.site_id = (SELECT id FROM site)
    ORDER BY name
)
SELECT c.kind, c.size, c.is_certain, c.loop, group_concat(name, ', ') AS members
FROM named JOIN cycles c ON c.id = cycle_id
GROUP BY c.id
HAVING sum(NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || name || slash GLOB pattern)) > 1
ORDER BY c.kind DESC, c.size DESC, c.loop
