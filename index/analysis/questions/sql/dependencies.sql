-- Pairs of directories, ranked by the number of includes from one to the other.
-- Needs: includes, directories
WITH
$site,
$excluded
SELECT coalesce(a.path, a.name) AS source, coalesce(b.path, b.name) AS target, e.count AS includes
FROM directory_includes e
JOIN directories a ON a.id = e.source_id
JOIN directories b ON b.id = e.target_id
WHERE e.site_id = (SELECT id FROM site) AND a.id != b.id AND NOT EXISTS (
    SELECT 1 FROM excluded WHERE '/' || coalesce(a.path, a.name) || '/' GLOB pattern
        OR '/' || coalesce(b.path, b.name) || '/' GLOB pattern)
ORDER BY includes DESC, source, target
