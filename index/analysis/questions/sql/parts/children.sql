edges AS MATERIALIZED (  -- what derives from an instance derives from its template too
    SELECT base_id AS source, derived_id AS target FROM inheritance
    WHERE site_id = (SELECT id FROM site)
    UNION
    SELECT b.template_id, i.derived_id FROM inheritance i JOIN classes b ON b.id = i.base_id
    WHERE i.site_id = (SELECT id FROM site) AND b.template_id IS NOT NULL
)
