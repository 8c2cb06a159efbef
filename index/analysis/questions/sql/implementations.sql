-- The methods that implement a virtual method: all that override it and are not pure.
-- Needs: overrides
WITH RECURSIVE
$site,
$asked_method,
$overriders
SELECT asked, c.name AS class, m.qualified_name AS method, m.args, min(depth) AS depth,
    coalesce(f.path, f.name) AS file
FROM below JOIN members m ON m.id = below.id JOIN classes c ON c.id = m.class_id
LEFT JOIN files f ON f.id = m.file_id
WHERE depth > 0 AND m.virtualness IS NOT 'pure virtual' AND c.kind IS NOT 'interface'
GROUP BY asked, m.id
ORDER BY asked, 5, class, m.args
