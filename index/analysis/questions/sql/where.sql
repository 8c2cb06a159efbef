-- The files that declare a class, function, macro or other member.
-- Needs: classes, members
WITH
$site,
$asked_declarations,
declared AS (
    SELECT 0 AS place, kind, name, NULL AS args, file_id, url, NULL AS member_id
    FROM classes WHERE id IN (SELECT id FROM asked WHERE asked.kind = 'classes')
    UNION ALL
    SELECT 1 + (class_id IS NOT NULL) + 2 * from_listing, kind, qualified_name, args,
        coalesce(h.file_id, m.file_id), url, m.id
    FROM members m LEFT JOIN member_files h ON h.member_id = m.id
    WHERE m.id IN (SELECT id FROM asked WHERE asked.kind = 'members')
)
SELECT t.name, t.kind, coalesce(f.path, f.name) AS file, t.args, t.url /* member: t.member_id */
FROM declared t LEFT JOIN files f ON f.id = t.file_id
ORDER BY place, t.name, t.args, file
