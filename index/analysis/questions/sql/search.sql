-- Anything with the text in its name or brief, then anything documented with its words, ranked.
-- Needs: classes, members
WITH
$site,
$found,
$worded,
$ranked
SELECT r.kind, r.name, coalesce(f.path, f.name) AS file, r.brief, r.signature, r.snippet
FROM results r LEFT JOIN files f ON f.id = r.file_id
ORDER BY place
