below AS (SELECT role, id FROM asked WHERE kind = 'directory')
