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
    UNION SELECT asked, x.target_id, depth + 1  -- in other sites
    FROM above JOIN _member_bridges x ON x.member_id = above.id AND x.role = 'overrides'
    WHERE depth < 100
)
SELECT asked, relation, t.qualified_name AS method, t.args, min(depth) AS depth, t.virtualness,
    coalesce(f.path, f.name) AS file,
    $other_site /* member: t.id */
FROM (SELECT *, 'overrides' AS relation FROM above UNION ALL SELECT *, 'overridden by' FROM below) r
JOIN members t ON t.id = r.id LEFT JOIN files f ON f.id = t.file_id
WHERE depth > 0
GROUP BY asked, relation, t.id
ORDER BY asked, relation DESC, 5, method, t.args
