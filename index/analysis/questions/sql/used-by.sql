-- The classes that have a member of a class, of one of its instances, or of a wrapper of it.
-- Needs: collaborations
WITH
$site,
$asked_class,
types AS MATERIALIZED (
    SELECT asked.name AS asked, t.id, t.name
    FROM asked JOIN classes t ON t.id = asked.id OR t.template_id = asked.id
    UNION  -- as other sites show it
    SELECT asked.name, t.id, t.name
    FROM asked JOIN _bridges x ON x.target_id = asked.id JOIN classes t ON t.id = x.class_id
    UNION  -- such as Pointer< Class >, unless the name could be short for another class's
    SELECT asked.name, t.id, t.name FROM asked JOIN classes t ON t.origin != 'site'
        AND t.site_id = (SELECT id FROM site) AND instr(t.name, '<')
        AND instr(replace(t.name, ',', ' '), ' ' || asked.name || ' ')
    WHERE NOT EXISTS (
        SELECT 1 FROM classes WHERE site_id = (SELECT id FROM site)
            AND substr(name, -length(asked.name) - 2) = '::' || asked.name)
)
SELECT asked, t.name AS class, c.member, types.name AS type,
    coalesce(a.url, a.path) AS evidence,
    $other_site
FROM types JOIN collaborations c ON c.target_id = types.id
JOIN classes t ON t.id = c.owner_id
JOIN artifacts a ON a.id = c.artifact_id
WHERE NOT EXISTS (  -- an instance's member that its template has too
    SELECT 1 FROM collaborations
    WHERE owner_id = t.template_id AND target_id = types.id AND member = c.member)
UNION ALL  -- the fields of other sites' classes, whose graphs may not link to this one
SELECT asked.name, t.name, m.name, m.type, m.url, $other_site
FROM asked JOIN _member_bridges x ON x.target_id = asked.id AND x.target_table = 'classes'
JOIN members m ON m.id = x.member_id JOIN classes t ON t.id = m.class_id
WHERE x.role = 'holds' AND NOT EXISTS (
    SELECT 1 FROM collaborations WHERE owner_id = t.id AND member = m.name
        AND target_id IN (SELECT id FROM types))
ORDER BY 1, 2, 3
