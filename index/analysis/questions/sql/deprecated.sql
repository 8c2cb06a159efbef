-- Everything that is marked as deprecated, with what its authors advise.
-- So is all in a header or a group that is itself marked, or has "deprecated" in its name.
-- Needs: deprecations
WITH
$site,
marked AS MATERIALIZED (
    SELECT t.*, x.description FROM _sections x JOIN _subjects t ON t.id = x.subject_id
    WHERE x.site_id = (SELECT id FROM site) AND x.kind = 'deprecated'
),
headers AS MATERIALIZED (
    SELECT id, 'Its header, ' || name || ', is deprecated.' AS advice FROM files
    WHERE site_id = (SELECT id FROM site) AND origin = 'site'
        AND (name LIKE '%deprecated%' OR id IN (SELECT file_id FROM marked))
),
held AS (
    SELECT NULL AS class_id, m.id AS member_id, advice FROM headers h
    JOIN members m ON m.file_id = h.id WHERE m.class_id IS NULL AND m.name NOT LIKE '%deprecat%'
    UNION ALL
    SELECT c.id, NULL, advice FROM headers h JOIN classes c ON c.file_id = h.id AND c.origin = 'site'
    UNION ALL
    SELECT i.class_id, i.member_id, 'Its group, ' || g.name || ', is deprecated.'
    FROM groups g JOIN group_items i ON i.group_id = g.id
    WHERE g.site_id = (SELECT id FROM site) AND coalesce(i.class_id, i.member_id)
        AND (g.name LIKE '%deprecated%' OR g.id IN (SELECT group_id FROM marked))
),
found AS (
    SELECT kind, name, class_id, member_id, file_id, description FROM marked
    UNION ALL
    SELECT NULL, NULL, class_id, member_id, NULL, min(advice) FROM held
    WHERE NOT EXISTS (SELECT 1 FROM marked WHERE class_id = held.class_id OR member_id = held.member_id)
    GROUP BY class_id, member_id
)
SELECT coalesce(x.kind, m.kind, c.kind) AS kind, coalesce(x.name, m.qualified_name, c.name) AS name,
    m.args, coalesce(f.path, f.name) AS file, x.description AS deprecated /* member: m.id */
FROM found x LEFT JOIN members m ON m.id = x.member_id
LEFT JOIN classes c ON c.id = x.class_id
LEFT JOIN files f ON f.id = coalesce(m.file_id, c.file_id, x.file_id)
ORDER BY 2, m.args
