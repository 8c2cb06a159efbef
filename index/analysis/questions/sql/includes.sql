-- Everything that a file pulls in, directly or not.
-- Needs: includes
WITH RECURSIVE
$site,
$asked_file,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
edges AS NOT MATERIALIZED (
    SELECT i.file_id AS source, coalesce(x.target_id, included_id) AS target
    FROM includes i LEFT JOIN _bridges x ON x.file_id = included_id WHERE included_id IS NOT NULL
),
$reached
SELECT asked, coalesce(t.path, t.name) AS file, depth, t.origin,
    $other_site
FROM reached r JOIN files t ON t.id = r.id
WHERE depth > 0
ORDER BY asked, depth, file
