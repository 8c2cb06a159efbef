-- Pairs of directories, ranked by the number of includes from one to the other.
-- Needs: includes, directories
WITH
$site,
$excluded
SELECT source, target, count AS includes FROM directory_dependencies
WHERE site = (SELECT name FROM sites JOIN site USING (id)) AND NOT EXISTS (
    SELECT 1 FROM excluded
    WHERE '/' || source || '/' GLOB pattern OR '/' || target || '/' GLOB pattern)
ORDER BY includes DESC, source, target
