-- The classes that have a member of a class, or of one of its instances.
-- Needs: collaborations
WITH
$site,
$asked_class
SELECT asked.name AS asked, o.name AS class, c.member, t.name AS type,
    coalesce(a.url, a.path) AS evidence
FROM asked JOIN classes t ON t.id = asked.id OR t.template_id = asked.id
JOIN collaborations c ON c.target_id = t.id
JOIN classes o ON o.id = c.owner_id
JOIN artifacts a ON a.id = c.artifact_id
WHERE NOT EXISTS (  -- an instance's member that its template has too
    SELECT 1 FROM collaborations
    WHERE owner_id = o.template_id AND target_id = t.id AND member = c.member)
ORDER BY asked.name, o.name, c.member
