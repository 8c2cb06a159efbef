-- Every class that derives from a class, through template instances.
-- Needs: inheritance
WITH RECURSIVE
$site,
$asked_class,
starts AS (  -- what derives from an instance derives from its template too
    SELECT a.name, json_group_array(c.id) AS ids
    FROM asked a LEFT JOIN _bridges x ON x.class_id = a.id
    JOIN classes c ON c.id = coalesce(x.target_id, a.id) OR c.template_id = coalesce(x.target_id, a.id)
    GROUP BY a.id
),
$children,
$reached
SELECT asked, t.name AS class, depth, coalesce(f.path, f.name) AS file,
    $other_site
FROM reached r JOIN classes t ON t.id = r.id
LEFT JOIN files f ON f.id = t.file_id
WHERE depth > 0 AND t.template_id IS NULL AND t.name != asked
ORDER BY asked, depth, class
