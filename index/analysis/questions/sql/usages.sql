-- What takes, returns or holds a class.
-- Needs: type uses
WITH
$site,
$asked_class
SELECT asked.name AS asked, u.role, m.qualified_name AS member, m.signature,
    coalesce(f.path, f.name) AS file
FROM asked JOIN type_uses u ON u.class_id = asked.id JOIN members m ON m.id = u.member_id
LEFT JOIN files f ON f.id = m.file_id
ORDER BY asked.name, u.role, member, m.signature
