bridges(site_id, class_id, file_id, target_id) AS (SELECT 0, 0, 0, 0 WHERE 0)
