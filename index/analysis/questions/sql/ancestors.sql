-- Every base of a class, through template instances.
-- Needs: inheritance
WITH RECURSIVE
$site,
$asked_class,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
edges AS NOT MATERIALIZED (SELECT class_id AS source, base_id AS target FROM _base_edges),
$reached
SELECT asked, t.name AS class, min(depth) AS depth, nullif(c.name, t.name) AS instance,
    coalesce(f.path, f.name) AS file,
    $other_site
FROM reached r JOIN classes c ON c.id = r.id
JOIN classes t ON t.id = coalesce(c.template_id, c.id)
LEFT JOIN files f ON f.id = t.file_id
WHERE depth > 0 AND t.name != asked
GROUP BY asked, t.id
ORDER BY asked, 3, class
