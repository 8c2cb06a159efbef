-- How much of each kind of fact the site shows, and why.
-- Needs:
WITH
$site
SELECT fact, status, reason FROM coverage WHERE site_id = (SELECT id FROM site) ORDER BY id
