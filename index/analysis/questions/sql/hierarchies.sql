-- The project's classes at the top of a hierarchy, ranked by how many derive from them.
-- Needs: inheritance
WITH RECURSIVE
$site,
$excluded,
$children,
kept AS MATERIALIZED (
    SELECT c.id, c.name, coalesce(f.path, f.name) AS file
    FROM classes c LEFT JOIN files f ON f.id = c.file_id
    WHERE c.site_id = (SELECT id FROM site) AND c.origin = 'site'
        AND NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(f.path, f.name) GLOB pattern)
),
family(root, id) AS (
    SELECT k.id, c.id FROM kept k JOIN classes c ON c.id = k.id OR c.template_id = k.id
    WHERE k.id NOT IN (
        SELECT target FROM edges JOIN classes b ON b.id = source
        WHERE nullif(coalesce(b.template_id, b.id), target) IN (SELECT id FROM kept))
    UNION SELECT root, e.target FROM family JOIN edges e ON e.source = family.id
)
SELECT r.name AS class, count(*) AS descendants, r.file
FROM family JOIN kept r ON r.id = root
WHERE family.id != root AND family.id IN (SELECT id FROM kept)
GROUP BY root
ORDER BY descendants DESC, class
