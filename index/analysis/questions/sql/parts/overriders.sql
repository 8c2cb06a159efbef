below(asked, id, depth) AS (
    SELECT name, id, 0 FROM methods
    UNION SELECT asked, o.member_id, depth + 1 FROM below JOIN overrides o ON o.overridden_id = below.id
    WHERE depth < 100
)
