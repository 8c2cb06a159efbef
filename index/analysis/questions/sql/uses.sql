-- The classes that a class has members of.
-- Needs: collaborations
WITH
$site,
$asked_class
SELECT asked.name AS asked, c.member, t.name AS class, coalesce(a.url, a.path) AS evidence
FROM asked JOIN collaborations c ON c.owner_id = asked.id
JOIN classes t ON t.id = c.target_id
JOIN artifacts a ON a.id = c.artifact_id
ORDER BY asked.name, t.name, c.member
