-- Every class that derives from a class, through template instances.
-- Needs: inheritance
WITH RECURSIVE
$site,
$asked_class,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
$children,
$reached
SELECT asked, c.name AS class, depth, coalesce(f.path, f.name) AS file
FROM reached r JOIN classes c ON c.id = r.id
LEFT JOIN files f ON f.id = c.file_id
-- An instance is listed only where it derives from the class and its template does not.
WHERE depth > 0 AND (c.template_id IS NULL OR (asked, c.template_id) NOT IN (SELECT asked, id FROM reached))
ORDER BY asked, depth, class
