-- What gives, takes or holds a class, a typedef or an enum. The functions that give one are first.
-- Needs: type uses
WITH
$site,
$asked_type,
found AS (
    SELECT asked.name AS asked, u.member_id, u.role
    FROM asked JOIN type_uses u ON asked.kind = 'classes' AND u.class_id = asked.id
    UNION SELECT asked.name, u.member_id, u.role
    FROM asked JOIN type_uses u ON asked.kind = 'members' AND u.type_id = asked.id
    UNION SELECT asked.name, x.member_id, x.role  -- from other sites
    FROM asked JOIN _member_bridges x ON x.target_table = asked.kind AND x.target_id = asked.id
    UNION SELECT asked.name, m.id, CASE m.kind WHEN 'variable' THEN 'holds'  -- a type with no page
        WHEN 'typedef' THEN 'names' ELSE 'returns' END
    FROM asked JOIN members m ON asked.kind = 'words' AND m.site_id = (SELECT id FROM site)
    WHERE ' ' || m.type || ' ' GLOB '*[^A-Za-z0-9_]' || asked.name || '[^A-Za-z0-9_]*'
    UNION SELECT asked.name, p.member_id, 'takes'
    FROM asked JOIN parameters p ON asked.kind = 'words' AND p.site_id = (SELECT id FROM site)
    WHERE ' ' || p.type || ' ' GLOB '*[^A-Za-z0-9_]' || asked.name || '[^A-Za-z0-9_]*'
),
named AS (
    SELECT *, '*[^A-Za-z0-9_]' || substr(asked, length(rtrim(asked, replace(asked, ':', ''))) + 1)
        || '[^A-Za-z0-9_]*' AS pattern
    FROM found
)
SELECT asked, u.role, t.qualified_name AS member, t.signature, coalesce(f.path, f.name) AS file,
    CASE WHEN t.kind NOT IN ('function', 'slot', 'friend', 'related') THEN NULL
        WHEN u.role = 'returns' THEN 'as its result'
        ELSE (
            SELECT 'through ' || coalesce(p.name, 'parameter ' || p.position) FROM parameters p
            WHERE p.member_id = t.id AND ' ' || p.type || ' ' GLOB u.pattern
                AND (p.direction = 'out' OR p.direction IS NULL AND (
                    replace(p.type, ' ', '') GLOB '*[*][*&]' OR p.name = 'out' AND p.type GLOB '*[*&]'))
            ORDER BY p.position)
    END AS gives,
    $other_site /* member: t.id */
FROM named u JOIN members t ON t.id = u.member_id
LEFT JOIN files f ON f.id = t.file_id
ORDER BY asked, gives IS NULL, u.role = 'names', u.role = 'holds', member, t.signature, u.role
