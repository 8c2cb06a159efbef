below(role, id) AS (  -- a directory stands for its whole subtree
    SELECT role, id FROM asked WHERE kind = 'directories'
    UNION SELECT role, d.id FROM below b JOIN directories d ON d.parent_id = b.id
)
