-- System and third-party headers, and the directories that bring them in.
-- Needs: includes
WITH
$site,
$excluded,
uses AS (
    SELECT g.name AS header, count(DISTINCT f.id) AS files,
        coalesce(d.path, d.name, iif(f.id IN (SELECT id FROM _top_files), '.', NULL)) AS directory
    FROM includes i
    JOIN files g ON g.id = i.included_id AND g.origin = 'external'
    JOIN files f ON f.id = i.file_id AND f.origin != 'external'
    LEFT JOIN directories d ON d.id = f.directory_id
    WHERE i.site_id = (SELECT id FROM site) AND NOT EXISTS (
        SELECT 1 FROM excluded
        WHERE '/' || coalesce(f.path, f.name) GLOB pattern OR '/' || g.name GLOB pattern)
    GROUP BY g.id, directory
    ORDER BY files DESC, directory
)
SELECT header, sum(files) AS files, group_concat(directory, ', ') AS directories
FROM uses GROUP BY header
ORDER BY 2 DESC, header
