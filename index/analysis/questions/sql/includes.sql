-- Everything that a file pulls in, directly or not.
-- Needs: includes
WITH RECURSIVE
$site,
$asked_file,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
$included,
$reached
SELECT asked, coalesce(f.path, f.name) AS file, depth, f.origin
FROM reached r JOIN files f ON f.id = r.id
WHERE depth > 0
ORDER BY asked, depth, file
