-- Everything that a change to a file touches: the files that include it, directly or not.
-- Needs: includes
WITH RECURSIVE
$site,
$asked_file,
starts AS (SELECT name, json_array(id) AS ids FROM asked),
edges AS NOT MATERIALIZED (
    SELECT included_id AS source, file_id AS target FROM includes WHERE included_id IS NOT NULL
),
$reached
SELECT asked, coalesce(f.path, f.name) AS file, depth, f.origin
FROM reached r JOIN files f ON f.id = r.id
WHERE depth > 0
ORDER BY asked, depth, file
