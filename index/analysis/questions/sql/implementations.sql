-- The methods that implement a virtual method: all that override it and are not pure.
-- Needs: overrides
WITH RECURSIVE
$site,
$asked_method,
$overriders
SELECT asked, c.name AS class, t.qualified_name AS method, t.args, min(depth) AS depth,
    coalesce(f.path, f.name) AS file,
    $other_site /* member: t.id */
FROM below JOIN members t ON t.id = below.id JOIN classes c ON c.id = t.class_id
LEFT JOIN files f ON f.id = t.file_id
WHERE depth > 0 AND t.virtualness IS NOT 'pure virtual' AND c.kind IS NOT 'interface'
GROUP BY asked, t.id
ORDER BY asked, 5, class, t.args
