-- For each directory: how many others depend on it, how many it depends on, and its layer.
-- Instability is fan_out / (fan_in + fan_out). Layer 0 depends on no other; a cycle shares a layer.
-- Needs: includes, directories
WITH
$site,
$excluded
SELECT coalesce(d.path, d.name, '.') AS directory, m.fan_in, m.fan_out, m.instability, m.layer,
    sum(iif(d.id, (SELECT count(*) FROM files WHERE directory_id = d.id),
        (SELECT count(*) FROM _top_files WHERE site_id = m.site_id))) AS files
FROM directory_metrics m LEFT JOIN directories d ON d.id = m.directory_id
WHERE m.site_id = (SELECT id FROM site)
    AND EXISTS (SELECT 1 FROM includes WHERE site_id = m.site_id)  -- else zero would mean unknown
    AND NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || directory || '/' GLOB pattern)
GROUP BY coalesce(d.path, d.id) HAVING files > 0
ORDER BY m.layer NULLS LAST, ifnull(m.fan_in, 0) DESC, directory
