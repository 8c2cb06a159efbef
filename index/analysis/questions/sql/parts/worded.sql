worded AS MATERIALIZED (  -- what has every word, in any form, in its name or its description
    SELECT CASE WHEN s.member_id THEN 'members' WHEN s.class_id THEN 'classes'
            WHEN s.file_id THEN 'files' WHEN s.namespace_id THEN 'namespaces'
            WHEN s.group_id THEN 'groups' WHEN s.guide_id THEN 'guides'
            WHEN s.concept_id THEN 'concepts' ELSE 'modules' END AS type,
        coalesce(s.member_id, s.class_id, s.file_id, s.namespace_id, s.group_id, s.guide_id,
            s.concept_id, s.module_id) AS id,
        s.kind, s.name, s.brief, _subjects_fts.rank * CASE WHEN s.member_id IS NULL THEN 1.5
            WHEN (SELECT from_listing FROM members WHERE id = s.member_id) THEN 0.01
            ELSE 1 END AS closeness,
        iif(s.words IS NULL, NULL, snippet(_subjects_fts, 3, char(1), char(2), '…', 16)) AS snippet
    FROM _subjects_fts CROSS JOIN _subjects s ON s.id = _subjects_fts.rowid
    WHERE _subjects_fts MATCH '"' || replace(replace(:text, '"', ' '), ' ', '" "') || '"'
        AND s.site_id = (SELECT id FROM site)
),
signed AS NOT MATERIALIZED (
    SELECT 'members' AS type, id, signature FROM members
    UNION ALL SELECT 'classes', id, signature FROM classes
    UNION ALL SELECT 'concepts', id, signature FROM concepts
)
