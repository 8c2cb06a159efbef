-- A shortest chain of includes from one file or directory to another.
-- Needs: includes
WITH RECURSIVE
$site,
$asked_places,
$below,
inside AS MATERIALIZED (
    SELECT role, id FROM asked WHERE kind = 'files'
    UNION SELECT role, f.id FROM below b JOIN files f ON f.directory_id = b.id
    UNION SELECT role, f.id FROM below b JOIN _top_files f
        ON b.id = 0 AND f.site_id = (SELECT id FROM site)
),
ends AS MATERIALIZED (  -- where one holds the other, a file counts for the smaller
    SELECT id, role, min(size) FROM inside
    JOIN (SELECT role, count(*) AS size FROM inside GROUP BY role) USING (role)
    GROUP BY id
),
starts AS (SELECT '' AS name, json_group_array(id) AS ids FROM ends WHERE role = 'source'),
$included,
$reached,
chain(step, id, include_id) AS (  -- back from the nearest target, preferring certain includes
    SELECT * FROM (
        SELECT depth + 1, id, NULL FROM reached
        WHERE id IN (SELECT id FROM ends WHERE role = 'target') ORDER BY depth, id LIMIT 1
    )
    UNION ALL
    SELECT step - 1, i.file_id, i.id FROM chain JOIN includes i ON i.id = (
        SELECT id FROM includes
        WHERE included_id = chain.id AND +file_id IN (
            SELECT value FROM levels, json_each(frontier) WHERE depth = chain.step - 2)
        ORDER BY inferred + from_listing, id LIMIT 1)
)
SELECT step, coalesce(f.path, f.name) AS file, coalesce(g.path, g.name) AS includes,
    i.inferred, i.from_listing, coalesce(a.url, a.path) AS evidence
FROM chain JOIN includes i ON i.id = include_id
JOIN files f ON f.id = i.file_id
JOIN files g ON g.id = i.included_id
JOIN artifacts a ON a.id = i.artifact_id
ORDER BY step
