-- The methods that a method overrides, and those that override it, directly or not.
-- Needs: overrides
WITH RECURSIVE
$site,
$asked_method,
$overriders,
above(asked, id, depth) AS (
    SELECT name, id, 0 FROM methods
    UNION SELECT asked, o.overridden_id, depth + 1 FROM above JOIN overrides o ON o.member_id = above.id
    WHERE depth < 100
)
SELECT asked, relation, m.qualified_name AS method, m.args, min(depth) AS depth, m.virtualness,
    coalesce(f.path, f.name) AS file
FROM (SELECT *, 'overrides' AS relation FROM above UNION ALL SELECT *, 'overridden by' FROM below) r
JOIN members m ON m.id = r.id LEFT JOIN files f ON f.id = m.file_id
WHERE depth > 0
GROUP BY asked, relation, m.id
ORDER BY asked, relation DESC, 5, method, m.args
