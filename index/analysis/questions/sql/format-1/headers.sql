headers(member_id, file_id) AS (SELECT 0, 0 WHERE 0)
