(SELECT name FROM sites WHERE id = t.site_id AND id != (SELECT id FROM site)) AS other_site
