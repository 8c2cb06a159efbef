edges AS MATERIALIZED (
    SELECT base_id AS source, class_id AS target FROM _base_edges
    WHERE site_id IN (SELECT id FROM site UNION SELECT site_id FROM _bridges)
)
