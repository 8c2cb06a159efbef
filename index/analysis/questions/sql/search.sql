-- Anything by its name, a part of it, or a question in plain words, with the likeliest first.
-- This SQL is the simple part of that: it needs every word, and lists each overload.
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
