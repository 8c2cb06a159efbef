-- Headers ranked by their cost to a build.
-- The weight is pulls_in × included_by, where both count indirect includes too.
-- Needs: includes
WITH
$site,
$excluded
SELECT coalesce(f.path, f.name) AS file, m.pulls_in, m.pulled_in_by AS included_by,
    m.pulls_in * m.pulled_in_by AS weight
FROM file_metrics m JOIN files f ON f.id = m.file_id
WHERE m.site_id = (SELECT id FROM site) AND f.origin != 'external' AND weight > 0
    AND NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(f.path, f.name) GLOB pattern)
ORDER BY weight DESC, file
