-- Classes with pure virtual methods, and the descendants that implement any of them.
-- A descendant implements a method if it declares one of the same name that is not pure.
-- Needs: members, inheritance
WITH RECURSIVE
$site,
$excluded,
$children,
pure AS MATERIALIZED (
    SELECT DISTINCT m.class_id, m.name FROM classes c CROSS JOIN members m ON m.class_id = c.id
    WHERE c.site_id = (SELECT id FROM site) AND (m.virtualness = 'pure virtual'
        OR (c.kind IN ('interface', 'protocol') AND m.kind = 'function' AND NOT m.is_static))
    ORDER BY m.name
),
family(root, id) AS (
    SELECT class_id, class_id FROM pure
    UNION SELECT root, e.target FROM family JOIN edges e ON e.source = family.id
),
implementers AS (
    SELECT root, count(*) AS count, group_concat(name, ', ') AS names FROM (
        SELECT root, c.name FROM family JOIN classes c ON c.id = family.id
        LEFT JOIN files f ON f.id = c.file_id
        WHERE c.id != root AND EXISTS (
            SELECT 1 FROM members m
            WHERE m.class_id = c.id AND m.virtualness IS NOT 'pure virtual'
                AND m.kind IN ('function', 'slot') AND c.kind IS NOT 'interface'
                AND (root, +m.name) IN (SELECT class_id, name FROM pure)
        ) AND NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(f.path, f.name) GLOB pattern)
        ORDER BY c.name
    ) GROUP BY root
)
SELECT c.name AS class, group_concat(p.name, ', ') AS methods,
    coalesce(i.count, 0) AS implementers, i.names AS implemented_by
FROM pure p JOIN classes c ON c.id = p.class_id
LEFT JOIN implementers i ON i.root = c.id
LEFT JOIN files f ON f.id = c.file_id
WHERE NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(f.path, f.name) GLOB pattern)
GROUP BY c.id
ORDER BY implementers DESC, class
