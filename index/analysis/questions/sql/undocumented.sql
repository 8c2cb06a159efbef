-- How many of each directory's own classes and members have no documentation. Private ones aside.
-- Needs: classes, descriptions, undocumented members
WITH
$site,
$excluded,
things AS (
    SELECT file_id, 1 AS is_class, coalesce(description, brief) IS NULL AS is_bare
    FROM classes WHERE site_id = (SELECT id FROM site) AND origin = 'site'
    UNION ALL
    SELECT coalesce(file_id, (SELECT min(file_id) FROM member_files WHERE member_id = members.id)),
        0, coalesce(description, brief) IS NULL
    FROM members WHERE site_id = (SELECT id FROM site) AND protection IS NOT 'private'
        AND kind NOT IN ('friend', 'using', 'anonymous enum') AND NOT from_listing
)
SELECT iif(f.id IS NULL, NULL, coalesce(d.path, d.name, '.')) AS directory,
    sum(is_class) AS classes, sum(is_class AND is_bare) AS undocumented_classes,
    sum(NOT is_class) AS members, sum(is_bare AND NOT is_class) AS undocumented_members,
    round(100 - 100.0 * sum(is_bare) / count(*), 1) AS percent_documented
FROM things LEFT JOIN files f ON f.id = file_id LEFT JOIN directories d ON d.id = f.directory_id
WHERE NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(f.path, f.name) GLOB pattern)
    AND EXISTS (SELECT 1 FROM coverage WHERE site_id = (SELECT id FROM site)
        AND fact = 'descriptions' AND status != 'unknown')
GROUP BY 1
ORDER BY sum(is_bare) DESC, directory
