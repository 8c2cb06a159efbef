below(asked, id, depth) AS (
    SELECT name, id, 0 FROM methods
    UNION SELECT asked, o.member_id, depth + 1 FROM below JOIN overrides o ON o.overridden_id = below.id
    WHERE depth < 100
    UNION SELECT asked, x.member_id, depth + 1  -- in other sites
    FROM below JOIN _member_bridges x ON x.target_id = below.id AND x.role = 'overrides'
    WHERE depth < 100
)
