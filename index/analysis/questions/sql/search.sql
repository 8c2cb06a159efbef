-- Anything with the text in its name or brief, then anything documented with its words, ranked.
-- Needs: classes, members
WITH
$site,
$found,
$worded,
$ranked
SELECT r.kind, r.name, coalesce(f.path, f.name) AS file, r.brief,
    $signature, r.snippet
FROM ranked r LEFT JOIN files f ON f.id = CASE r.type WHEN 'files' THEN r.id
    WHEN 'members' THEN (SELECT file_id FROM members WHERE id = r.id)
    WHEN 'classes' THEN (SELECT file_id FROM classes WHERE id = r.id) END
$best_first
