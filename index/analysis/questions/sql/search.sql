-- Classes, files, directories and members with the text anywhere in their name or brief, ranked.
-- Needs: classes, members
WITH
$site,
$found
SELECT found.kind, found.name, coalesce(f.path, f.name) AS file, found.brief
FROM found LEFT JOIN files f ON f.id = found.file_id
ORDER BY score, length(found.name), found.name
