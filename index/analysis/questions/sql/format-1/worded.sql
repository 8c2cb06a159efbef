worded(type, id, kind, name, brief, closeness, snippet) AS (SELECT 0, 0, 0, 0, 0, 0, 0 WHERE 0),
signed(type, id, signature) AS (SELECT 0, 0, 0 WHERE 0)
