-- Everything that a change to a file touches: the files that include it, directly or not.
-- Needs: includes
WITH RECURSIVE
$site,
$asked_file,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
edges AS NOT MATERIALIZED (
    SELECT included_id AS source, file_id AS target FROM includes WHERE included_id IS NOT NULL
    UNION ALL
    SELECT x.target_id, i.file_id FROM _bridges x CROSS JOIN includes i ON i.included_id = x.file_id
),
$reached
SELECT asked, coalesce(t.path, t.name) AS file, depth, t.origin,
    $other_site
FROM reached r JOIN files t ON t.id = r.id
WHERE depth > 0
ORDER BY asked, depth, file
