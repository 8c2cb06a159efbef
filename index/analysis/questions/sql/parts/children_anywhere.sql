edges AS MATERIALIZED (  -- what derives from an instance derives from its template too
    SELECT value AS source, i.derived_id AS target
    FROM inheritance i JOIN classes b ON b.id = i.base_id
    LEFT JOIN _bridges x ON x.class_id = b.id
    CROSS JOIN json_each(json_array(b.id, b.template_id, x.target_id))
    WHERE i.site_id IN (SELECT id FROM site UNION SELECT site_id FROM _bridges) AND value IS NOT NULL
        AND i.derived_id NOT IN (SELECT class_id FROM _bridges WHERE class_id IS NOT NULL)
)
