-- Every base of a class, through template instances.
-- Needs: inheritance
WITH RECURSIVE
$site,
$asked_class,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
edges AS MATERIALIZED (  -- an instance with no bases of its own has its template's
    SELECT c.id AS source, coalesce(x.target_id, i.base_id) AS target
    FROM classes c JOIN inheritance i ON i.derived_id = iif(
        EXISTS (SELECT 1 FROM inheritance WHERE derived_id = c.id), c.id, c.template_id)
    LEFT JOIN _bridges x ON x.class_id = i.base_id
    WHERE c.site_id = (SELECT id FROM site) OR EXISTS (SELECT 1 FROM _bridges)
),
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
